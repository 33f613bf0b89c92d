"""A document and a board's rules in; a verdict or a refusal out."""

from schemas.judging.fit import fits, open_questions
from schemas.judging.pipeline import judge

__all__ = ["fits", "judge", "open_questions"]
