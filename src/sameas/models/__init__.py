"""Pretrained models: fetched once, converted to ONNX, and run without PyTorch."""
