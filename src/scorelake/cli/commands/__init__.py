"""One module per command, named after it. Each exports `command`."""
