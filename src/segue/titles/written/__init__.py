"""Titles written on the user's machine by SmolLM2, a small language model, with our low-rank updates."""
