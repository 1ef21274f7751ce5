"""Parts that several features use: the board, the ROC panel and the search panel."""
