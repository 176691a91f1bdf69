"""Asking a language model on a chat server. Scoring, titles, notes and minutes all go through this."""
