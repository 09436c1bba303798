"""A few messages whose right treatment is not in doubt, dated just before `installation.NOW`."""

from datetime import timedelta

from tests.support.installation import NOW
from tests.support.messages import message


def failed_payment(number=1, at=NOW, **more):
    due = at + timedelta(days=2)
    return message(
        f"Payment failed for invoice INV-{number:05}",
        f"Your payment failed. Please pay AUD {80 + number}.20 by {due:%d %B %Y}.",
        date=at - timedelta(hours=1),
        **more,
    )


def newsletter(number=1, at=NOW):
    return message(
        f"Garden notes {number}",
        "The roses in the east garden are doing well, and the library has a new reading corner.",
        sender="Garden Club <news@garden.example>",
        date=at - timedelta(hours=2),
    )
