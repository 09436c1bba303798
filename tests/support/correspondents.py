"""People who write to the operator, and what became of their mail."""

import json

from tests.support.messages import message

ANN = "ann@friends.example"
BILLER = "billing@energy.example"
FORGED = {"Authentication-Results": "mx.example.org; dmarc=fail header.from=friends.example"}


def chat(subject="Photos from the walk", sender=f"Ann Lee <{ANN}>", **fields):
    return message(subject, "The light was lovely up there.", sender=sender, **fields)


def failed_payment(**fields):
    text = "Your payment of AUD 84.20 failed. Please pay by 31 July 2026."
    return message("Payment unsuccessful", text, **fields)


def give_tier(installation, address, tier):
    assert installation.cos("contact", "add", address, "--tier", tier).exit_code == 0


def receipts_of(installation, *arguments):
    return json.loads(installation.cos("receipts", *arguments, "--json").stdout)


def life_of(installation, wanted):
    return [row["state"] for row in receipts_of(installation, wanted)]
