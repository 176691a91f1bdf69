"""Readers of written documents, one file for each format."""
