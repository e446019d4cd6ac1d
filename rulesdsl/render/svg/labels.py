"""What is written on a drawing: the marks of its axes, and the words that depend on its Chart."""

from math import ceil, floor

from rulesdsl.messages import figure, say
from rulesdsl.render.odds.chart import Case, Chart
from rulesdsl.render.odds.figures import round_step
from rulesdsl.syntax.formatting.retelling import retold

PERCENTS = (0, 25, 50, 75, 100)


def round_marks(low: float, high: float, most: float, whole: bool = False) -> list[float]:
    """Round numbers, from at or below `low` to at or above `high`."""
    if high - low < max(abs(high) * 1e-9, 1e-6):
        low, high = low - max(1, abs(low) * 1e-6), high + max(1, abs(high) * 1e-6)
    step = round_step(high - low, most, whole)
    return [place * step for place in range(floor(low / step + 1e-9), ceil(high / step - 1e-9) + 1)]


def mark_text(number: float, unit: str = "") -> str:
    text = f"{number:,}" if isinstance(number, int) else f"{number:,.6f}".rstrip("0").rstrip(".")
    return figure((text if abs(number) > 9999 else text.replace(",", "")) + unit).replace("-", "−")


def band_legend() -> list[str]:
    return [say("Mean"), say("At least 9 rolls in 10")]


def _is_result(chart: Chart) -> bool:
    """One that has no name for players, and so goes by its keyword."""
    return chart.subject == retold("result")


def subject_title(chart: Chart) -> str:
    return say("Result") if _is_result(chart) else chart.subject


def subject_phrase(chart: Chart) -> str:
    return say("the result") if _is_result(chart) else chart.subject


def chance_title(chart: Chart) -> str:
    if _is_result(chart):
        return say("Chance of each result")
    return say("Chance of each value of {subject}", subject=chart.subject)


def flag_title(chart: Chart) -> str:
    return say("Chance that {subject} is true", subject=subject_phrase(chart))


def mean_text(chart: Chart, case: Case) -> str:
    return chart.mean_and_spread(case)[0].replace("-", "−")


def reason(case: Case) -> str:
    """Why a case has no odds."""
    if case.problem is None:
        return say("No odds.")
    cause = case.problem.cause
    return say("Refused: {cause}", cause=cause) if case.problem.code == "refused" else str(cause)
