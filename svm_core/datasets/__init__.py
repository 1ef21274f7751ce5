"""Data sets. All are computed, but for iris."""
