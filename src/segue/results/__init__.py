"""The data of a result, and the JSON in which it is saved."""
