"""The Discord door. It parses, calls the core off the event loop, and renders."""
