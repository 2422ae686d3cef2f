"""Lessons, and what students do with them."""
