"""The widgets: one view a file, with its JavaScript beside it."""
