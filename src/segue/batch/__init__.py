"""Runs a command over many documents: their sources, the work on each, worker processes, and resuming."""
