"""One tool call in, one decision out."""
