"""Candidates from other knowledge bases."""
