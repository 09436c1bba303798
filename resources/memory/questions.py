"""The ledger that every question passes through, whoever asks it."""

from collections.abc import Iterable, Iterator
from dataclasses import replace
from datetime import datetime
from functools import cache, partial

from resources.home import Home
from resources.ledger import Ledger
from resources.memory.ledgers import facts_of
from rules.email.boundary import mentions_work
from rules.errors import InputError
from rules.memory.fact import typed_id
from rules.memory.questions import (
    WHILE_IT_LASTS,
    Asked,
    Question,
    QuestionEvent,
    Status,
    fold_questions,
    next_to_tell,
)
from rules.plain_text import one_line
from rules.records.base import Notice
from rules.records.settings import Work


class Questions:
    def __init__(self, home: Home) -> None:
        self._home = home
        self._ledger = Ledger(home.ledger("questions"), QuestionEvent)

    def __iter__(self) -> Iterator[Asked]:
        facts = cache(partial(facts_of, self._home))
        for asked in fold_questions(self._ledger).values():
            question = asked.question
            moot = asked.is_open and not all(facts(question.domain).stands(each) for each in question.about)
            yield replace(asked, status=Status.LAPSED) if moot else asked

    def open(self, question_id: str) -> Question:
        asked = next((each for each in self if each.question.id == typed_id(question_id)), None)
        if asked is None:
            raise InputError(f'No question has the id "{one_line(question_id, 40)}". See: cos questions')
        if not asked.is_open:
            fix = f"To change the answer, run: cos memory amend {asked.fact_id} TEXT" * bool(asked.fact_id)
            raise InputError(f"{asked.question.id} is closed: {asked.status}. {fix}".strip())
        return asked.question

    def ask(self, questions: Iterable[Question], at: datetime) -> None:
        self._ledger.append(
            *(
                QuestionEvent(question_id=each.id, status=Status.ASKED, at=at, question=each)
                for each in questions
            )
        )

    def mark(self, questions: Iterable[Question], status: Status, at: datetime, fact_id: str = "") -> None:
        self._ledger.append(
            *(QuestionEvent(question_id=each.id, status=status, at=at, fact_id=fact_id) for each in questions)
        )

    def for_brief(self, raised: Iterable[Notice], at: datetime, work: Work) -> list[Question]:
        """Takes in a run's questions. Mark those returned as told once the brief is out, and not before."""
        new = list(dict.fromkeys(map(Question.of, raised)))
        # A survey asks the same at every brief, and the ledger needs it only once.
        known = (
            {each.question.id for each in self if each.question.code not in WHILE_IT_LASTS} if new else set()
        )
        self.ask((each for each in new if each.id not in known), at)
        asked = [each for each in self if each.is_open]
        over = [each for each in asked if each.question.code in WHILE_IT_LASTS and each.question not in new]
        self.mark((each.question for each in over), Status.LAPSED, at)
        return next_to_tell(
            each
            for each in asked
            if each not in over and not (each.question.about and mentions_work(each.question.text, work))
        )
