"""A document and a board's rules in; a verdict or a refusal out."""

from schemas.judging.fit import Question, fits, open_questions
from schemas.judging.pipeline import judge

__all__ = ["Question", "fits", "judge", "open_questions"]
