"""The interactive board. Its browser half is web/board."""
