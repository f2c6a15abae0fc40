"""Queries against an index: ranking, term lookup and source sentences."""
