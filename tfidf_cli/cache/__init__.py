"""`--cache`: the counts of each input split, stored between runs."""
