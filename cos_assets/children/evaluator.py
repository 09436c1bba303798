"""Evaluates the system for one period, and seals the result."""

import secrets

from cos_assets.evaluation.delivery import deliver
from cos_assets.evaluation.request import Request
from cos_assets.evaluation.survey import survey
from cos_assets.evaluation.warning import warn_of
from export.evaluation_page import report_page
from export.evaluation_report import report_text
from resources import layout
from resources.artefacts import Chain
from resources.evaluation_ledger import record_evaluation
from resources.home import Home
from resources.processes import serve
from rules.records.evaluation import Evaluation
from rules.records.run import Run, Summary


def run_evaluation(request: Request) -> Evaluation:
    home = Home(request.root)
    run = Run(run_id=f"{request.at:%Y%m%dT%H%M%SZ}-{secrets.token_hex(4)}", at=request.at)
    with Chain(home, f"evaluations/{request.period}").draft(run) as draft:
        evaluation = survey(home, request.period, run)
        # First, because a full disk may be both the fault and what stops the report from being written.
        warn_of(home, evaluation)
        draft.write(layout.EVALUATION, evaluation)
        draft.write(layout.REPORT_TEXT, report_text(evaluation, full=True) + "\n")
        if evaluation.trends:
            draft.write(layout.REPORT_PAGE, report_page(evaluation))
        summary = Summary(counts={"faults": len(evaluation.faults)}, rules_hash=evaluation.rules_hash)
        sealed = evaluation.model_copy(update={"artefact": draft.commit(summary).ref.path})
        record_evaluation(home, sealed)
    deliver(home, sealed)
    return sealed


if __name__ == "__main__":
    serve(Request, run_evaluation)
