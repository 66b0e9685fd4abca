"""One HTML file that tells a snapshot to someone who will not run SQL. It holds no formula."""
