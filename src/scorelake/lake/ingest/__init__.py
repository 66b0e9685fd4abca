"""From the files in the sources to stored runs and attempts, reading only what is new."""
