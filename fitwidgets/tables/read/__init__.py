"""Files and pasted text in, tables out; and CSV that reads back the same."""
