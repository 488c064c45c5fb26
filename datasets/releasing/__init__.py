"""The steps of a release: which rows, which tables and files, the checklist, and what changed."""
