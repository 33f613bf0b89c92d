"""Answers put into words once, for every door."""
