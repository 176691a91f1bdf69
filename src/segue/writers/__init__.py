"""Writes a result in one of the formats that `formats.py` lists."""
