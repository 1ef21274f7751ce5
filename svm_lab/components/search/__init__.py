"""The search panel: a grid search's progress and its heat maps."""
