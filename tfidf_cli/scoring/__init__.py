"""Counts to scores: formulas, keyphrase ranking and top-k selection."""
