"""The parts of a result: its segments, their labels, a person's edits, and the reading of its saved JSON."""
