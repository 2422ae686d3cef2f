"""A regression as a bqplot figure. Only `drawing` imports bqplot."""
