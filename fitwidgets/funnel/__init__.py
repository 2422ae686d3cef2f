"""Yes/no outcomes in groups, and their mathematics."""
