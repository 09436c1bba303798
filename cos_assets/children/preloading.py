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
email_judge(Settings())[0].signs(
    MailContent(text="This is for you, and it is due on 1 May."), date(2026, 1, 1)
)
