"""What an event, a row and a valid result are. Bytes in, rows and problems out; no I/O."""
