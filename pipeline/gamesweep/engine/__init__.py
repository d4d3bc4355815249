"""Runs any sweep on Dask. Knows no game."""
