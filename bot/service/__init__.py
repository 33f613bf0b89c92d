"""`podium serve`: the doors and the background duties, together in one process."""
