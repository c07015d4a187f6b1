"""The `bocajarro` command."""

import gc

# Importing and planning make many small objects, and by default each 700 start a collection.
gc.set_threshold(50_000)
