"""One module for each kind of sheet. Its `read(header, rows)` gives None for any other kind."""
