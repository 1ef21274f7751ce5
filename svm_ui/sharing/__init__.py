"""A scene on its way out: as a link, a file, a QR code, tables, or a page that plays offline."""
