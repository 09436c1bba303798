"""Creating a data home, with config files that explain themselves."""

from collections.abc import Mapping

from resources.config import check_values, set_values
from resources.files import write_atomically
from resources.home import Home
from resources.rule_packs import starter_pack

_STARTERS = {
    "system": "# Your zone, addresses, work boundary and horizons. `cos config show` lists every key.\n",
    "providers": "# What is read. Add to it with `cos source add`. No password is ever kept here.\n",
    "features": "# What a model may observe and show. The rules run whatever these say.\n",
    "schedules": """\
# Local times, in the zone of system.toml.
[schedules]
briefs = ["05:00", "17:30", "21:30"]
grace_minutes = 60
daily_evaluation = "22:00"
weekly_evaluation = "19:00"  # on Sundays
monthly_evaluation = "19:30"  # on each month's first Sunday
""",
}


def create_home(home: Home, values: Mapping[str, object]) -> None:
    """Safe on an existing home: it adds the files that are missing, and sets only the values given."""
    check_values(values)
    home.root.mkdir(parents=True, exist_ok=True)
    if {path.name for path in home.root.iterdir()} <= {"config"}:
        home.root.chmod(0o700)
    files = {home.config_file(name): text for name, text in _STARTERS.items()}
    for path, text in (files | {home.rule_pack("email"): starter_pack()}).items():
        if not path.exists():
            write_atomically(path, text)
    set_values(home, values)
