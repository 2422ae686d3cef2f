"""Converted and users by group, in memory or inside an engine."""
