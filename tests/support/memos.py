"""An installation with a folder of memos."""

import os
from datetime import timedelta

from resources.memory.ledgers import fact_domains, facts_of
from tests.support.installation import NOW


def add_memo(installation, name, content, saved=NOW - timedelta(hours=1)):
    folder = installation.mailbox.with_name("memos")
    if not folder.exists():
        folder.mkdir()
        installation.configure(sources__memos={"kind": "voice", "path": str(folder)})
    path = folder / name
    path.write_bytes(content.encode() if isinstance(content, str) else content)
    os.utime(path, (saved.timestamp(), saved.timestamp()))
    return path


def all_facts(installation):
    home = installation.home
    return [fact for domain in fact_domains(home) for fact in facts_of(home, domain).records.values()]


def all_items(latest):
    return latest["items"] + latest["upcoming"]
