"""Chooses the cuts from a method's evidence, under the user's limits and the document's layout."""
