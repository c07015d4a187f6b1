"""What the gazette is: addresses, records, and parsers from bytes to records. No I/O."""
