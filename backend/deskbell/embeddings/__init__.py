"""Text embeddings, from a local ONNX model or an OpenAI-compatible server."""
