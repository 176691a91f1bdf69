"""Readers of transcripts, one file for each format."""
