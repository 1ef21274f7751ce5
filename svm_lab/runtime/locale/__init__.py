"""Message catalogues: messages.pot, and a .po file for each language."""
