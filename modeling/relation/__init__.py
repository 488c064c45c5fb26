"""Which relation a sentence states between two of its words. Imports no Django."""
