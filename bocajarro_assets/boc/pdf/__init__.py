"""Reading the gazette's PDFs. Start at `document`; importing this package alone is cheap."""

MAX_PDF_BYTES = 256 * 1024 * 1024
