"""Checks a class's hand-ins against the teacher's own notebook."""
