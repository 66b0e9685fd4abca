"""The speed benchmark behind `make bench`. All of its data is simulated."""
