"""Document-term counts in shards, with the corpus's vocabulary and statistics."""
