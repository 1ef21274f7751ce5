"""From a table with a target to a compared, tuned and saved model."""
