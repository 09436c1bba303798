"""What a table's columns say of whether a line was booked."""

from resources.statements.columns import Column, Layout
from resources.statements.figures import is_blank
from resources.statements.rows import Row
from resources.statements.words import has, is_one_of


class Statuses:
    def __init__(self, layout: Layout) -> None:
        coded = [each for each in layout.of_kind("text") if not each.says("description", "payee", "note")]
        self._columns = [
            each
            for each in layout.columns
            if (each.says("status") or (each in coded and each.share(_is_only_a_status) >= 0.5))
        ]
        # Beside one that is understood, a status in other words is that of a receipt or the like.
        self._telling = [each for each in self._columns if each.share(_is_booked)] or [
            each for each in self._columns if each.kind != "date" and not _is_of_an_address(each, layout)
        ]
        self._expected = [
            each for each in self._telling if is_one_of(each.heading, "status") and each.share(_is_booked)
        ]
        self._others = [each for each in coded if each not in (*self._columns, *layout.descriptions)]
        flags = [each for each in layout.of_kind("text", "figure", "number") if not each.says("status")]
        self._pending_flags = [each for each in flags if is_one_of(each.heading, "pending_flag")]
        self._failure_flags = [each for each in flags if each.says("failure")]
        self._booked_flags = [each for each in flags if is_one_of(each.heading, "booked_flag")]

    def is_void(self, row: Row) -> bool:
        return any(has(row.at(each.at), "void") for each in self._columns)

    def is_pending(self, row: Row) -> bool:
        return any(has(row.at(each.at), "pending") for each in self._columns) or any(
            is_one_of(row.at(each.at), "yes") for each in self._pending_flags
        )

    def unknown(self, row: Row) -> str:
        """The cell, if any, that leaves it in doubt whether the line was booked."""
        cells = (
            *(cell for cell in _filled(row, self._telling) if not _is_booked(cell)),
            *("none" for each in self._expected if not row.at(each.at)),
            *(cell for cell in _filled(row, self._others) if is_one_of(cell, "failure")),
            *(cell for cell in _filled(row, self._failure_flags) if not is_one_of(cell, "no")),
            *(cell for cell in _filled(row, self._booked_flags) if is_one_of(cell, "no")),
        )
        return cells[0] if cells else ""

    def sets_apart(self, row: Row) -> bool:
        """Whether its status is unknown where those of others are plainly booked."""
        unknown = (c for c in self._telling if row.at(c.at) and not _is_booked(row.at(c.at)))
        return any(each.share(_is_booked) for each in unknown)


def _filled(row: Row, columns: list[Column]) -> list[str]:
    return [row.at(each.at) for each in columns if not is_blank(row.at(each.at))]


def _is_booked(cell: str) -> bool:
    return has(cell, "booked") and not has(cell, "negation", "failure")


def _is_only_a_status(cell: str) -> bool:
    """Words such as Debit and Paid may as well be kinds of line."""
    return is_one_of(cell, "booked", "pending") and not is_one_of(cell, "in", "out", "also_a_type")


def _is_of_an_address(column: Column, layout: Layout) -> bool:
    """As "State" may be."""
    placed = any(each.says("address") for each in layout.columns)
    return column.says("also_a_region") and (placed or column.share(lambda c: is_one_of(c, "region")) > 0.5)
