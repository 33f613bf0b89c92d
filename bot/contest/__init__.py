"""The core. Every rule of the contest lives here; nothing here knows Discord, HTTP or a terminal."""
