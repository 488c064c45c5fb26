"""Everything that `bsee serve` runs on one machine: PostgreSQL, the web server and the workers."""
