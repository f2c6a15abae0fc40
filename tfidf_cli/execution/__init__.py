"""Executors that count, store and score shards, locally or on Dask."""
