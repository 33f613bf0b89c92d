"""The small language of `gates`, `derive` and `recompute`, evaluated a whole column at a time."""

from schemas.expressions.compiler import Operands
from schemas.expressions.expression import Expression, parse
from schemas.expressions.syntax import ExpressionError

__all__ = ["Expression", "ExpressionError", "Operands", "parse"]
