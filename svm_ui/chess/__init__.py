"""The chess page. Its browser half is web/chess."""
