"""Cross-validated search for C and γ."""
