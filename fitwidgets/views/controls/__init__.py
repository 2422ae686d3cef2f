"""Views that are inputs alone."""
