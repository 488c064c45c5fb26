"""Physical plausibility of events, from word vectors and landmark bins. No Django here."""
