"""scikit-learn estimators: thin adapters over `svm_core.models`."""
