"""A checked expression, and its parts for explaining a result."""

import ast
from functools import cached_property, lru_cache
from typing import Any, NamedTuple

from schemas.expressions.compiler import SIGNS, Compiler, Kind, Operands, compared_as, kind_of
from schemas.expressions.functions import Column
from schemas.expressions.syntax import Source

_MIRRORED = {"==": "==", "!=": "!=", "<": ">", "<=": ">=", ">": "<", ">=": "<="}


class Comparison(NamedTuple):
    """A condition with two sides. A side that names no field is on the right."""

    left: "Expression"
    sign: str
    right: "Expression"


class Expression:
    """An expression that is ready to evaluate."""

    def __init__(self, source: Source, node: ast.expr, kind: Kind) -> None:
        compiler = Compiler(source)
        self._source, self._node = source, node
        self._program = compiler.build(node, kind)
        self.text = source.of(node)
        self.names = compiler.names
        """The fields that it reads, each with how it first reads it."""
        self.kind = kind_of(node) if kind == "any" else kind
        self.is_field = isinstance(node, ast.Name)

    def evaluate(self, operands: Operands) -> Column:
        """Return its value in each row; None where an operand is missing."""
        return self._program(operands)

    @cached_property
    def constants(self) -> list[Any]:
        """The numbers and texts that are written in it."""
        return [node.value for node in ast.walk(self._node) if isinstance(node, ast.Constant)]

    @cached_property
    def conditions(self) -> list["Expression"]:
        """The parts that `and` joins, all of which must hold."""
        match self._node:
            case ast.BoolOp(ast.And(), parts):
                return [each for part in parts for each in Expression(self._source, part, "truth").conditions]
        return [self]

    @cached_property
    def comparisons(self) -> list[Comparison]:
        """The comparisons that it consists of: two for `0 < x < 5`, none if it is anything else."""
        match self._node:
            case ast.Compare(left, ops, rights) if all(type(op) in SIGNS for op in ops):
                return list(map(self._comparison, [left, *rights], ops, rights))
        return []

    def _comparison(self, left_node: ast.expr, op: ast.cmpop, right_node: ast.expr) -> Comparison:
        kind, sign = compared_as(left_node, op, right_node), SIGNS[type(op)]
        left, right = Expression(self._source, left_node, kind), Expression(self._source, right_node, kind)
        return Comparison(left, sign, right) if left.names else Comparison(right, _MIRRORED[sign], left)


@lru_cache(maxsize=4096)
def parse(text: str, kind: Kind = "any") -> Expression:
    """Compile an expression that must give values of one kind, or raise ExpressionError."""
    source = Source(" ".join(text.strip().splitlines()))
    return Expression(source, source.tree(), kind)
