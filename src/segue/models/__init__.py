"""The model folder's format, and the bundled weights."""
