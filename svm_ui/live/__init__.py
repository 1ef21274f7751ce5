"""One transport for every live widget. Its other half is web/live."""
