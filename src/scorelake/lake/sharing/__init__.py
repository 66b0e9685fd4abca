"""Shares logs and snapshots through DVC, which only ever touches a copy of them."""
