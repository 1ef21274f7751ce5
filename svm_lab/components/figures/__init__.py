"""What all figures are built from. A figure is a plain dict in Plotly's format."""
