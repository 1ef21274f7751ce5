"""One folder for each page. No feature imports another."""
