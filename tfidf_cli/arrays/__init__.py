"""Vectorized primitives on NumPy and Arrow arrays."""
