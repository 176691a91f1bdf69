"""The bundled models, and the models that users adapt from them."""
