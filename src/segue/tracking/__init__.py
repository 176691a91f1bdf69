"""Finds the segments that tell the same story across many documents."""
