"""The tuning map: many models of one set of points."""
