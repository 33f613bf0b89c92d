"""One small file for each format, and the registry that recognises them."""
