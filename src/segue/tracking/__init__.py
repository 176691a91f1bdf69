"""Finds the segments that tell the same story, across many documents or in a live stream."""
