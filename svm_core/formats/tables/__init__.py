"""Tables as people save them. `reader` leads from a file through cells and layout to columns."""
