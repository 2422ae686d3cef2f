"""Columns from any source: a table, a mapping, a data frame or an engine."""
