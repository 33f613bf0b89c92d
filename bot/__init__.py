"""The referee: its core, its store, and the doors to them."""
