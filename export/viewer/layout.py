"""Where each element is drawn. Nothing is simulated, so one snapshot always gives one picture, at once.

The Root and the volumes are in the middle. Around them each domain has a sector, with its faces innermost.
"""

import math
from collections import defaultdict
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from rules.personal_model.snapshot import Element, Snapshot
from rules.personal_model.vocabulary import Kind

Place = tuple[float, float]
_GOLDEN = (math.sqrt(5) - 1) / 2
_SPACING = 40  # between neighbouring points
_WIDENING = 1.3  # screens and labels are wider than they are tall
_HUB, _VOLUMES, _FACES, _POINTS = 0.07, 0.19, (0.33, 0.43), 0.55  # shares of the whole radius
_SPARE = 0.015  # of the circle, added to each sector so that a domain of one has room


class Sector(NamedTuple):
    domain: str
    start: float  # in radians, clockwise from the right
    end: float


class Layout(NamedTuple):
    places: dict[str, Place]
    sectors: list[Sector]
    radii: Place  # across and down


def lay_out(snapshot: Snapshot) -> Layout:
    you = [point for point in snapshot.points if point.kind is Kind.SELF]
    points = _by_domain(_related_in_turn(snapshot))
    faces = _by_domain(snapshot.faces)
    radius = _SPACING * math.sqrt(max(len(snapshot.points), 30) / (math.pi * (1 - _POINTS**2)))
    sectors = list(_sectors({each: len(points[each]) + len(faces[each]) / 2 for each in {*points, *faces}}))
    places = {point.id: (0.0, _HUB) for point in you}
    if snapshot.root:
        places[snapshot.root.id] = (0.0, -_HUB)
    for number, volume in enumerate(snapshot.volumes):
        places[volume.id] = _polar(_VOLUMES, math.tau * (number / len(snapshot.volumes) - 0.25))
    for domain, start, end in sectors:
        for number, face in enumerate(faces[domain]):
            angle = start + (end - start) * (number + 0.5) / len(faces[domain])
            places[face.id] = _polar(_FACES[len(places) % 2], angle)
        places.update(_seated(points[domain], _seats(len(points[domain]), start, end)))
    across, down = radius * _WIDENING, radius
    scaled = {key: (round(x * across, 1), round(y * down, 1)) for key, (x, y) in places.items()}
    return Layout(scaled, sectors, (across, down))


def _by_domain(elements: Sequence[Element]) -> defaultdict[str, list[Element]]:
    grouped: defaultdict[str, list[Element]] = defaultdict(list)
    for element in elements:
        grouped[element.domain].append(element)
    return grouped


def _related_in_turn(snapshot: Snapshot) -> list[Element]:
    """Depth first within each domain. Everything is related to the operator, so that says nothing."""
    waiting = {point.id: point for point in snapshot.points if point.kind is not Kind.SELF}
    neighbours: defaultdict[str, list[str]] = defaultdict(list)
    for line in snapshot.lines:
        ends = waiting.get(line.subject), waiting.get(line.object)
        if ends[0] and ends[1] and ends[0].domain == ends[1].domain:
            neighbours[line.subject].append(line.object)
            neighbours[line.object].append(line.subject)
    ordered: list[Element] = []
    stack = sorted(waiting, key=lambda key: (len(neighbours[key]), key))
    while stack:
        if point := waiting.pop(stack.pop(), None):
            ordered.append(point)
            stack += sorted(neighbours[point.id])
    return ordered


def _sectors(sizes: dict[str, float]) -> Iterator[Sector]:
    total = sum(sizes.values())
    start = -math.tau / 4
    for domain in sorted(sizes):
        end = start + math.tau * (sizes[domain] / total + _SPARE) / (1 + _SPARE * len(sizes))
        yield Sector(domain, start, end)
        start = end


def _seats(count: int, start: float, end: float) -> list[Place]:
    """Evenly spread over the sector's outer part, as a sunflower's seeds are."""
    margin = min(0.03, (end - start) / 8)
    return [
        _polar(
            math.sqrt(_POINTS**2 + (0.95**2 - _POINTS**2) * (number + 0.5) / count),
            start + margin + (end - start - 2 * margin) * ((0.5 + number * _GOLDEN) % 1),
        )
        for number in range(count)
    ]


def _seated(points: Sequence[Element], seats: list[Place]) -> Iterator[tuple[str, Place]]:
    """Halving both again and again seats near each other the points that are near in the list."""
    if len(points) <= 1:
        yield from zip((point.id for point in points), seats, strict=True)
        return
    width, height = (max(along) - min(along) for along in zip(*seats, strict=True))
    seats, half = sorted(seats, key=lambda seat: seat[height > width]), len(points) // 2
    yield from _seated(points[:half], seats[:half])
    yield from _seated(points[half:], seats[half:])


def _polar(radius: float, angle: float) -> Place:
    return radius * math.cos(angle), radius * math.sin(angle)
