"""Parquet tables, their manifests and ledgers, and SQL. Knows no game and no Dask."""
