"""The problems that show only in the finished tables, and the gathering of all findings."""
