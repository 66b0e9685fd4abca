"""Files in, records out. Each module in `formats/` reads one format and exports `READER`."""
