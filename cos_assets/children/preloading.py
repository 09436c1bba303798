"""Imported by the fork server alone, to load once what each stage would otherwise load for itself.

All of it is the installed package's own. Nothing here may touch a data home.
"""

import importlib
from datetime import date

from resources.artefacts import product_version
from resources.language_packs import claim_words
from resources.rule_packs import email_judge
from rules.email.envelope import MailContent
from rules.records.settings import Settings

product_version()
importlib.import_module("resources.imap.reader")
claim_words()
_judge, _ = email_judge(Settings())
# The second is too terse for its language to be told, so it is read in all of them.
for text in ("This is for you, and it is due on 1 May.", "Payment failed, due 1 May"):
    _judge.signs(MailContent(text=text), date(2026, 1, 1))
