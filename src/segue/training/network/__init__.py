"""Trains the models that read static token embeddings, such as `fast`."""
