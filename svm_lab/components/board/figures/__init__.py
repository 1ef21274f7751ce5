"""The board's figures, as plain dicts in Plotly's format."""
