"""Playing on a Dask cluster: what the command does, and what each worker does."""
