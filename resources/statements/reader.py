"""The reader of a source of statements. Numbers and work wording are taken out before anything is stored."""

import re
import shlex
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator
from decimal import Decimal
from pathlib import Path

from resources.file_source import FileSource
from resources.sources import Assignment, Cursor, Intake
from resources.statements import MOST_BYTES, SUFFIXES, read_statement
from resources.statements.cards import NEGATIVE_FLAG, POSITIVE_FLAG
from rules.email.boundary import mentions_work
from rules.errors import InputError
from rules.finance.records import STATEMENTS, BankLine, Export, StatementEnvelope, date_order_of, reading_of
from rules.finance.redaction import account_label, own_numbers, safe_description, safe_file_name
from rules.finance.statement import Statement, Transaction
from rules.plain_text import counted
from rules.records.base import Notice, sha256
from rules.records.coverage import Outcome, SourceReport

_MOST_REMARKS = 5  # in one brief
_ANY_PURPOSE = (".txt", ".xml")
_STATEMENT_MARK = re.compile(rb"BkToCstmr|camt\.05|OFX|^:2[05]:|^!Type|^%PDF|^PK\x03", re.MULTILINE)
_SUM_OR_DAY = re.compile(rb"\d[.,]\d\d(?![\d.])|\d[-/.]\d\d?[-/.]\d")
_FEWEST_FIGURES = 3


class StatementReader(FileSource):
    suffixes = tuple(sorted(SUFFIXES))
    what = "a bank statement"
    most_bytes = MOST_BYTES

    def __init__(self, assignment: Assignment) -> None:
        super().__init__(assignment)
        self._remarks: defaultdict[tuple[str, str], list[str]] = defaultdict(list)

    def reading(self) -> str:
        return reading_of(self.job.source, self.job.settings)

    def name_of(self, path: Path) -> str:
        return "a file" if self._is_work(path.stem) else safe_file_name(path.name)

    def collect(self, cursor: Cursor | None, intake: Intake) -> tuple[SourceReport, Cursor | None]:
        report, position = super().collect(cursor, intake)
        return report.model_copy(update={"warnings": (*report.warnings, *self._remarked())}), position

    def envelopes(self, path: Path, digest: str) -> Iterator[StatementEnvelope | Outcome]:
        name = self.name_of(path)
        try:
            statement = self._read(path)
        except InputError:
            if path in self.places() or not _is_stray(path):
                raise
            self._remarks["file_passed_over", "Passed over, as it is no bank statement."].append(name)
            return
        accounts: defaultdict[str, list[Transaction]] = defaultdict(list)
        for transaction in statement.transactions:
            if not transaction.pending:  # it comes again once it is booked, often with another day and sum
                accounts[transaction.account].append(transaction)
        own = own_numbers(accounts)
        self._note_remarks(statement, path, own)
        for account, label in self._labels(accounts).items():
            lines = []
            for record in self._lines(accounts[account], label, own):
                lines += [] if isinstance(record, Outcome) else [record.source_id]
                yield record
            export = Export(
                file=name,
                digest=digest,
                reading=self.reading(),
                format=statement.format,
                account=label,
                lines=tuple(lines),
            )
            yield self._envelope(export, f"file {digest} {export.reading} {label}")

    def _read(self, path: Path) -> Statement:
        source = self.job.source
        order = date_order_of(source, self.job.settings)
        try:
            return read_statement(path, order, source.purchases_positive)
        except InputError as error:
            if order or error.code != "date_order_ambiguous":
                text = str(error).replace(path.name, self.name_of(path))
                raise InputError(text + self._way_to_settle(text), error.code) from None
            raise InputError(
                "its dates may be day first or month first. To say which, run: "
                f"{self._command(source.purchases_positive)} --date-order dmy (or mdy)",
                error.code,
            ) from None

    def _command(self, purchases_positive: bool | None) -> str:
        """Adding a source again replaces it, so its other settings are repeated."""
        source = self.job.source
        words = ["cos", "source", "add", "statements", self.job.name, source.path]
        words += ["--currency", source.currency] if source.currency else []
        words += ["--date-order", source.date_order] if source.date_order else []
        if purchases_positive is not None:
            words.append(POSITIVE_FLAG if purchases_positive else NEGATIVE_FLAG)
        return shlex.join(words)

    def _way_to_settle(self, remark: str) -> str:
        if POSITIVE_FLAG not in remark and NEGATIVE_FLAG not in remark:
            return ""
        command = self._command(POSITIVE_FLAG in remark)
        return f" That holds for all of a source's files, so keep other accounts apart. Run: {command}"

    def _labels(self, accounts: Iterable[str]) -> dict[str, str]:
        """Two accounts of one file stay two, even if their numbers end alike."""
        labels, taken = {}, Counter[str]()
        for account in sorted(accounts):
            label = "" if self._is_work(account) else account_label(account)
            taken[label] += 1
            labels[account] = label if taken[label] == 1 else f"{label} ({taken[label]})".strip()
        return labels

    def _lines(
        self, transactions: list[Transaction], label: str, own: tuple[str, ...]
    ) -> Iterator[StatementEnvelope | Outcome]:
        met = Counter[str]()
        for each in transactions:
            if self._is_work(each.description):
                yield Outcome.WORK
                continue
            line = BankLine(
                day=each.date,
                amount=_with_cents(each.amount),
                currency=each.currency or self.job.source.currency or None,
                description=safe_description(each.description, own),
                account=label,
            )
            # The second of two identical coffees is "the second" in every file that holds both.
            content = line.model_dump_json()
            met[content] += 1
            yield self._envelope(line, f"line {content} {met[content]}")

    def _envelope(self, content: BankLine | Export, identity: str) -> StatementEnvelope:
        return StatementEnvelope(
            source_id=f"bank:{sha256(f'{self.job.name} {identity}')[:20]}",
            provider=STATEMENTS,
            source_time=None,
            sensitivity=("personal", "financial"),
            content=content,
            **self.job.provenance(sha256(content.model_dump_json())),
        )

    def _note_remarks(self, statement: Statement, path: Path, own: tuple[str, ...]) -> None:
        unbalanced = statement.balances_agree is False
        remarks = list(statement.remarks)
        if unbalanced and not any("balance" in remark.lower() for remark in remarks):
            remarks.append("Its lines don't add up to its balances, so one may be missing or misread.")
        for remark in remarks:
            code = (
                "statement_unbalanced" if unbalanced and "balance" in remark.lower() else "statement_remark"
            )
            text = safe_description(remark.replace(path.name, "the file"), own)
            shown = "A remark on it uses a work term." if self._is_work(text) else text
            self._remarks[code, shown].append(self.name_of(path))

    def _remarked(self) -> Iterator[Notice]:
        """A file is read once, so each is told once. Years of files with one remark make one line."""
        remarks = sorted(self._remarks.items(), key=lambda each: each[0][0] != "statement_unbalanced")
        for (code, text), (first, *others) in remarks[:_MOST_REMARKS]:
            more = f" and {counted(len(others), 'more file')}" if others else ""
            yield Notice(
                code=code, text=f'"{first}"{more} in {self.job.name}: {text}{self._way_to_settle(text)}'
            )
        if (untold := len(remarks) - _MOST_REMARKS) > 0:
            fix = "To see a file's, run: cos read statement FILE"
            text = f"{counted(untold, 'more remark')} on {self.job.name}. {fix}"
            yield Notice(code="statement_remark", text=text)

    def _is_work(self, text: str) -> bool:
        return mentions_work(text, self.job.settings.work)


def _is_stray(path: Path) -> bool:
    """A note or another program's file. Anything that could be a damaged statement stays a problem."""
    if path.suffix.lower() not in _ANY_PURPOSE or path.stat().st_size > MOST_BYTES:
        return False
    text = path.read_bytes().replace(b"\0", b"")  # UTF-16 too
    return not _STATEMENT_MARK.search(text) and len(_SUM_OR_DAY.findall(text)) < _FEWEST_FIGURES


def _with_cents(amount: Decimal) -> Decimal:
    """So that 4.5 in one export and 4.5000 in the next are one line."""
    cents = amount.quantize(Decimal("0.01"))
    return cents if cents == amount else amount.normalize()
