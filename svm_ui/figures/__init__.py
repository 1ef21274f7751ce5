"""Pure functions from results to Plotly figures, as plain dicts: they are built every frame."""
