"""What salience is used for: appendices E and G of Qu et al. No Django here."""
