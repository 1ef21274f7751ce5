"""One module for each form of `svm-lab`, imported only when it is asked for."""
