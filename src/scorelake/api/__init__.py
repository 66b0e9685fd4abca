"""The Python interface. Its public names are those that `scorelake` itself exports."""
