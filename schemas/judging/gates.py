"""Which rows fail a gate, and why, in few words: "accuracy 0.7904 is under 0.80"."""

from collections.abc import Callable, Sequence
from functools import cache
from typing import Any, NamedTuple

from schemas.expressions import Expression
from schemas.expressions.compiler import COMPARE
from schemas.expressions.expression import Comparison
from schemas.judging.sheet import Sheet
from schemas.judging.values import shown
from schemas.labels import fold
from schemas.names import named_unit
from schemas.tables import Value

_FAILS = {">=": "is under", ">": "is not over", "<=": "is over", "<": "is not under", "==": "is not"}


class Failure(NamedTuple):
    """The first gate that a row fails."""

    gate: str
    reason: str
    is_certain: bool = True
    """False if the row merely lacks an operand."""


def check_gates(sheet: Sheet) -> dict[int, Failure]:
    """Return the failures of one table, by row."""
    failures: dict[int, Failure] = {}
    for text, gate in sheet.plan.gates.items():
        for condition in gate.conditions:
            for comparison in condition.comparisons:
                for row, doubt in _percent_doubts(sheet, comparison).items():
                    failures.setdefault(row, Failure(text, doubt))
            results = condition.evaluate(sheet)
            if failed := [row for row, passed in enumerate(results) if not passed and row not in failures]:
                explain = _explainer(sheet, condition)
                for row in failed:
                    failures[row] = Failure(text, explain(row, results[row]), results[row] is not None)
    return failures


def missing_operand(sheet: Sheet, expression: Expression) -> Callable[[int], str]:
    """Make a function that says why an expression has no value in a row."""
    operands = {name: sheet.read(name, kind) for name, kind in expression.names.items()}

    def explain(row: int) -> str:
        for name, values in operands.items():
            if values[row] is None:
                cell = sheet.fields[name].values[row]
                return f"{name} is missing" if cell is None else f"{name} is {shown(cell)}"
        return f"{_plain(expression)} has no value"

    return explain


def _explainer(sheet: Sheet, condition: Expression) -> Callable[[int, bool | None], str]:
    missing = missing_operand(sheet, condition)
    sides = [(each, each.left.evaluate(sheet), each.right.evaluate(sheet)) for each in condition.comparisons]
    cells = [(name, sheet.fields[name].values) for name in list(condition.names)[:3]]
    words = cache(_in_words)

    def explain(row: int, result: bool | None) -> str:
        if result is None:
            return missing(row)
        for comparison, lefts, rights in sides:
            if isinstance(lefts[row], list) or isinstance(rights[row], list):
                break
            if len(sides) == 1 or not _holds(comparison, lefts[row], rights[row]):
                return words(comparison, lefts[row], rights[row])
        facts = ", ".join(f"{name} is {shown(values[row], 6)}" for name, values in cells)
        return facts if condition.is_field else f"fails {_plain(condition)} ({facts})"

    return explain


def _holds(comparison: Comparison, left: Any, right: Any) -> bool:
    return COMPARE[comparison.sign](fold(left), fold(right))


def _in_words(comparison: Comparison, left: Value, right: Value) -> str:
    # Six digits are enough, unless they hide the difference.
    digits = 12 if shown(left, 6) == shown(right, 6) or _is_close(left, right) else 6
    name = _plain(comparison.left)
    if comparison.sign == "!=":
        return f"{name} is {shown(left, digits)}"
    bound = f"{_plain(comparison.right)} {shown(right, digits)}" if comparison.right.names else comparison.right.text
    return f"{name} {shown(left, digits)} {_FAILS[comparison.sign]} {bound}"


def _is_close(left: Value, right: Value) -> bool:
    return isinstance(left, int | float) and isinstance(right, int | float) and abs(left - right) < 1e-5 * abs(right)


def _plain(expression: Expression) -> str:
    return expression.text.replace("`", "")


def _percent_doubts(sheet: Sheet, comparison: Comparison) -> dict[int, str]:
    """Find the rows where it matters whether 79% is 79 or 0.79, as against `accuracy >= 0.8`. Neither is assumed."""
    left, sign, right = comparison
    if not left.is_field or right.names or "number" not in left.names.values():
        return {}
    (name,) = left.names
    quantities = sheet.quantities(name)
    if named_unit(name) or (sheet.fields[name] is sheet.metric and sheet.plan.unit):
        return {}
    percents = [row for row, unit in enumerate(quantities.stated) if unit and unit.kind == "percent"]
    bound = right.evaluate(sheet)[0] if percents else None
    if not bound or abs(bound) > 1:
        return {}
    numbers: Sequence[Any] = left.evaluate(sheet)
    return {
        row: f"{name} {shown(numbers[row], 6)}% can't be compared with {right.text}: write it without %"
        for row in percents
        if numbers[row] is not None and COMPARE[sign](numbers[row], bound) != COMPARE[sign](numbers[row] / 100, bound)
    }
