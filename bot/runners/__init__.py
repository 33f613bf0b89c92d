"""Benchmark triggers: the runners that measure an entry, and the worker that feeds them from the queue."""
