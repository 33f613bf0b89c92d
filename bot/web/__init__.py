"""The HTTP door: the API, the page, health and metrics."""
