"""The Python that runs a page's cells: in the reader's browser, and in the export's trial run."""
