"""Reading scanned pages by machine. Only `engine` and what it imports need the `ocr` extra."""
