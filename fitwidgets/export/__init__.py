"""Turns a notebook or script into a web page that runs its own Python in the browser."""
