"""A project on disk: its settings, its Parquet objects and snapshots, and DuckDB over them."""
