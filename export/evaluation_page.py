"""The monthly report as one page that needs no network and runs no script."""

from html import escape

from export.evaluation_report import figure, reading_sections, record_sections
from rules.records.evaluation import Evaluation, Trend

_STYLE = """
:root { color-scheme: light dark; font: 16px/1.5 system-ui, sans-serif }
body { max-width: 60rem; margin: 2rem auto; padding: 0 1rem; overflow-wrap: anywhere }
.charts { display: grid; grid-template-columns: repeat(auto-fill, minmax(17rem, 1fr)); gap: 1.5rem }
figure { margin: 0 }
figcaption { font-weight: 600 }
"""
_POLICY = "default-src 'none'; style-src 'unsafe-inline'"
_WIDTH, _HEIGHT, _TOP, _BASE = 320, 130, 18, 110


def report_page(evaluation: Evaluation) -> str:
    title = f"Self-evaluation to {evaluation.at:%Y-%m-%d}"
    summary = "<br>".join(map(escape, evaluation.summary))
    charts = "".join(
        f"<figure><figcaption>{escape(trend.title)}</figcaption>{_chart(trend)}</figure>"
        for trend in evaluation.trends
    )
    sections = "".join(
        f"<h2>{escape(heading)}</h2><ul>{''.join(f'<li>{escape(line)}</li>' for line in lines)}</ul>\n"
        for heading, lines in (*reading_sections(evaluation), *record_sections(evaluation))
        if lines
    )
    return (
        '<!doctype html>\n<html lang="en"><meta charset="utf-8">\n'
        '<meta name="viewport" content="width=device-width, initial-scale=1">\n'
        f'<meta http-equiv="Content-Security-Policy" content="{_POLICY}">\n'
        f"<title>{title}</title><style>{_STYLE}</style>\n"
        f'<h1>{title}</h1><p>{summary}</p>\n<div class="charts">{charts}</div>\n{sections}</html>\n'
    )


def _chart(trend: Trend) -> str:
    """A bar for each day. A day without evidence is a gap, and a zero is a sliver."""
    days = list(trend.days)
    highest = max(filter(None, trend.days.values()), default=0)
    step = _WIDTH / max(len(days), 7)
    bars = []
    for place, (day, value) in enumerate(trend.days.items()):
        if value is not None:
            height = max(1.0, (_BASE - _TOP) * value / (highest or 1))
            bars.append(
                f'<rect x="{place * step:.1f}" y="{_BASE - height:.1f}" width="{step * 0.8:.1f}" '
                f'height="{height:.1f}" fill="#3b7dd8"><title>{escape(day)}: {figure(value)}</title></rect>'
            )
    return (
        f'<svg viewBox="0 0 {_WIDTH} {_HEIGHT}" role="img" aria-label="{escape(trend.title)}, by day" '
        f'font-size="12" fill="currentColor"><text y="12">highest: {figure(highest)}</text>{"".join(bars)}'
        f'<text y="{_HEIGHT - 4}">{escape(days[0])} to {escape(days[-1])}</text></svg>'
    )
