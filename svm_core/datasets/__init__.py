"""Data sets, all of them computed."""
