"""From a concreteness table to events: Wang, Durrett and Erk, "Modeling Semantic Plausibility…", section 3."""
