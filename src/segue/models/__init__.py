"""Model folders, the bundled weights, static embeddings, ONNX sessions and downloads."""
