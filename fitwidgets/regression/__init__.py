"""Least-squares values and their mathematics."""
