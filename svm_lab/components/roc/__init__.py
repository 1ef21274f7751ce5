"""The ROC panel: a threshold to drag, and all that depends on it."""
