"""Measurements over HTTP. Run one as `python -m benchmarks.NAME`; each prints one JSON object."""
