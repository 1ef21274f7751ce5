"""The chess page: the whole krkopt experiment, live."""
