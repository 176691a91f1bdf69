"""Labelled corpora, and scores against them."""
