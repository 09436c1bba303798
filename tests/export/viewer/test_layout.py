import math
from itertools import combinations

from export.viewer.layout import lay_out
from rules.personal_model.snapshot import Snapshot
from tests.support.viewer import generated_model


def test_every_element_but_a_line_has_room_of_its_own():
    model = generated_model(300)
    places = lay_out(model).places
    assert places.keys() == {each.id for each in model.elements() if each.level != "line"}
    assert min(math.dist(*pair) for pair in combinations(places.values(), 2)) > 10


def test_the_picture_does_not_depend_on_the_order_of_points_and_lines():
    model = generated_model(100)
    turned = model.model_copy(update={"points": model.points[::-1], "lines": model.lines[::-1]})
    assert lay_out(turned) == lay_out(model)


def test_an_empty_model_has_an_empty_picture():
    assert lay_out(Snapshot()).places == {}
