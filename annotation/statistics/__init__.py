"""Agreement between annotators, one method to a file. The entry is `agreement.measure_agreement`. No Django here."""
