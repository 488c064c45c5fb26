"""The one reader of users' tables (`reading.read_table`), and the writers of ours. No Django here."""
