"""The method `llm`: a language model on a chat server places the cuts and titles them."""
