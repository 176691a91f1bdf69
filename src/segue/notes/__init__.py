"""Show notes and minutes: quotations from the text, and what a language model writes about it."""
