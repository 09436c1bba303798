"""Reading a tar stream that may be hostile: ordinary files only, and nothing read without a limit."""

import tarfile
from collections.abc import Iterator
from typing import IO, Protocol, cast

from rules.errors import InputError

# tarfile takes an extended header into memory whole, at whatever length the archive claims for it.
_HEADER_ALLOWANCE = 64 * 1024


class Readable(Protocol):
    def read(self, size: int, /) -> bytes: ...


class BadArchive(InputError):
    """Its text completes the sentence "The backup ..."."""


class _Metered:
    def __init__(self, source: Readable) -> None:
        self._source = source
        self.allowance = _HEADER_ALLOWANCE

    def read(self, size: int) -> bytes:
        data = self._source.read(size)
        self.allowance -= len(data)
        if self.allowance < 0:
            raise BadArchive("holds far more than it declares")
        return data


def members(source: Readable) -> Iterator[tuple[tarfile.TarInfo, IO[bytes]]]:
    """Each member and its content, which must be read before the next is asked for."""
    metered = _Metered(source)
    with tarfile.open(fileobj=cast(IO[bytes], metered), mode="r|") as archive:
        while member := archive.next():
            content = archive.extractfile(member) if member.type == tarfile.REGTYPE else None
            if content is None or member.sparse is not None or member.size < 0 or archive.pax_headers:
                raise BadArchive("holds a link, or something else that is not an ordinary file")
            metered.allowance = member.size + _HEADER_ALLOWANCE
            yield member, content
            archive.members.clear()  # type: ignore[attr-defined]
    # gzip and age each check their stream only when its end is read.
    while metered.read(tarfile.RECORDSIZE):
        pass
