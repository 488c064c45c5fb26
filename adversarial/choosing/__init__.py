"""Which concept to put in which triple. Imports no Django."""
