"""Tables in, a verified dataset version out, to a folder or the Hub."""
