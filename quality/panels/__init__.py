"""One question's figures as charts, each with a sentence on what it means and links to the items behind it."""
