"""The Python that runs a page's cells: in the reader's browser, and once at export to rehearse."""
