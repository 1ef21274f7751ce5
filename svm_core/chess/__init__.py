"""King and rook against king: the rules, the data set, and the classic experiment on it."""
