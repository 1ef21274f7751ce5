"""scikit-learn estimators on our own solver."""
