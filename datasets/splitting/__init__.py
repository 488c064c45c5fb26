"""Train, dev and test splits of triples: `by_concept` and `at_random`. No Django here."""
