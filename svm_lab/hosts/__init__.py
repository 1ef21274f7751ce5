"""The only code that knows where a widget runs."""
