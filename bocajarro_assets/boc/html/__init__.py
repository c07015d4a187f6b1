"""Parsers from the bytes of the BOC's HTML pages to records."""
