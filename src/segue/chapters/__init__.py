"""Chapters to publish: making them, reading lists of them, and giving each input a file of its own."""
