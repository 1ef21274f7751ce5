"""What every widget needs, wherever it runs. It knows no SVM and no host."""
