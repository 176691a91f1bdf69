"""Reads labelled corpora, and scores segmenters against them."""
