"""One solver for every SVM's dual problem. Read problem, selection, step and smo, in that order."""
