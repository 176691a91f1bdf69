"""General helpers that know nothing of topics: files, durations, arrays and batches."""
