"""The lexical cue audit: how much of a dataset's labels its words alone give away. No Django here."""
