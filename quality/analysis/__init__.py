"""What the dashboard and the annotators page show, as plain data. People and items are ids. No Django here."""
