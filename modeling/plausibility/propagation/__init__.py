"""Attributes of nouns, or of pairs of nouns, predicted from a few that are labelled."""
