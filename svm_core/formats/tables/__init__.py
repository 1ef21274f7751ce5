"""Tables as people save them: cells from the file, then the header, then each column's type."""
