"""What follows each run: posted frames leave the drop folder, old ones expire, and sessions are cut."""

from datetime import datetime

from resources.activity.retention import expire
from resources.activity.timeline import Timeline, verifications, with_timeline
from resources.cursors import load_cursor
from resources.file_source import cursor_key, listed
from resources.home import Home
from rules.activity.records import ACTIVITY, DROPPED
from rules.records.settings import Settings


def tidy_up(home: Home, settings: Settings, at: datetime) -> None:
    _clear_drops(home)
    expire(home, settings, at)
    with_timeline(home, settings, Timeline.holdings)  # also rids the index of the words that have expired


def _clear_drops(home: Home) -> None:
    """A file goes once the collection that read it has been verified."""
    cursor, verified = load_cursor(home, ACTIVITY, DROPPED), verifications(home).head()
    if cursor and verified and cursor.manifest_sha256 in {ref.sha256 for ref in verified.manifest.inputs}:
        for path in listed(home.drop(ACTIVITY)):
            if (cursor.position or {}).get(cursor_key(path)):
                path.unlink()
