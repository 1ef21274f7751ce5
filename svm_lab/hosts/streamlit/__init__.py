"""Runs the widgets as the pages of a Streamlit app."""
