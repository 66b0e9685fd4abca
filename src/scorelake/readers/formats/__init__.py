"""One module per log format. Each exports `READER`, and is found by a scan of this folder."""
