"""What each stage may reach. Runs and `cos doctor` both start their children on these terms."""

import os
from pathlib import Path
from urllib.parse import urlsplit

from resources.backups.contents import secret_files
from resources.confinement import Confinement
from resources.credentials import CREDENTIALS_VARIABLE
from resources.files import typed_path
from resources.home import Home
from rules.records.run import Stage
from rules.records.settings import Settings, Source


def confinement_of(stage: Stage, home: Home, settings: Settings, sources: dict[str, Source]) -> Confinement:
    """`sources` are those of the stage's own domain: one domain's collector can't open another's password."""
    read = sources.values() if stage is Stage.SOURCE else ()
    ports = {source.port for source in read if source.host}
    # A certificate may share its file with a private key.
    allowed = {file for source in read for file in (source.password_file, source.ca_file, source.url_file)}
    if ports:
        allowed.add(os.environ.get(CREDENTIALS_VARIABLE, ""))
    # A subscription may redirect to either of the web's own ports.
    ports |= {port for source in read if source.url_file for port in (source.port, 80, 443)}
    if stage is Stage.CANDIDATES and settings.model.url:
        address = urlsplit(settings.model.url)
        ports.add(address.port or (443 if address.scheme == "https" else 80))
        allowed |= {settings.model.api_key_file, settings.model.ca_file}
    secrets = {*map(str, secret_files(settings).values()), os.environ.get(CREDENTIALS_VARIABLE, "")}
    return Confinement(
        ports=tuple(sorted(ports)),
        hidden=tuple(sorted(_paths(secrets) - _paths(allowed))),
        written=home.written_by_stages,
        scratch=home.scratch,
    )


def _paths(names: set[str]) -> set[Path]:
    return {typed_path(name) for name in names if name and "\0" not in name}
