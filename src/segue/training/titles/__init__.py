"""Trains the models that give segments their titles."""
