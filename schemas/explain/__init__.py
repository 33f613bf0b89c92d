"""A board for its participants: the rules in words, and a file that fits them."""

from schemas.explain.example import example_file
from schemas.explain.words import rules_in_words

__all__ = ["example_file", "rules_in_words"]
