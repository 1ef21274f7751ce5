"""The Playground: draw points, and watch SMO fit them."""
