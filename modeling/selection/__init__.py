"""The mathematics behind the strategies, and their replay. No Django here."""
