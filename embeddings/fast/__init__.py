"""The default models on ONNX Runtime, with neither torch nor transformers.

`graph` and `networks` write the networks, `files` does so once and keeps them, and `encoders` runs them.
"""
