"""Figures about predictions, one method to a file. No Django here."""
