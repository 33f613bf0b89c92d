"""The readers of benchmark tools' own output, one file for each tool."""

TOOLS = ()
