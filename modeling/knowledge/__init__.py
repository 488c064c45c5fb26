"""World knowledge in a plausibility project: its bins, the nouns to bin next, and what the model gets wrong."""
