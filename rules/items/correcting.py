"""The correction to append when the operator says something of an item."""

from datetime import date, datetime

from rules.errors import InputError
from rules.items.corrections import in_force
from rules.items.item import Item, State
from rules.records.correction import Action, Correction


def correction_for(
    item: Item, action: Action, day: date | None, at: datetime, sequence: int
) -> Correction | None:
    """None if it holds already, so that saying a thing twice never needs two undos."""
    standing, item_id = in_force(item.corrections), item.id
    if action is Action.UNDO:
        if standing:
            item_id = standing[-1].item_id  # it may have been made under an alias
        elif item.closed_by:
            action = Action.REOPEN
        else:
            raise InputError(f"There is nothing to undo on {item.id}. For its story, run: cos why {item.id}")
    elif item.closed_by and action in (Action.SNOOZE, Action.DUE):
        raise InputError(f"{item.id} is over: {item.because}. To reopen it first, run: cos undo {item.id}")
    elif action is Action.ALWAYS and not item.lead.correspondents:
        raise InputError(f"{item.id} has no sender to watch. Nothing was changed.")
    elif _holds_already(item, action, day, standing):
        return None
    elif action is Action.ALWAYS:
        # The watch is on the sender of one message, and an item's messages can come from several.
        item_id = item.lead.item_id
    return Correction(item_id=item_id, action=action, at=at, day=day, sequence=sequence)


def _holds_already(item: Item, action: Action, day: date | None, standing: list[Correction]) -> bool:
    said = any(each.action is action and each.day == day for each in standing)
    in_effect = {
        Action.DONE: item.state is State.DONE,
        Action.NOT_IMPORTANT: item.state is State.DISMISSED,
        Action.SNOOZE: item.snoozed_until == day,
        Action.DUE: item.due == day and item.is_live,
    }
    return (said and in_effect.get(action, True)) or (action is Action.DONE and item.state is State.CLOSED)
