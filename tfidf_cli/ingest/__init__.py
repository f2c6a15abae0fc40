"""Paths and strings to batches of UTF-8 documents."""
