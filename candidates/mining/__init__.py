"""From concept lists and free text to relation items, and from those to salience items."""
