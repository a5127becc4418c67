"""Metrics that a training or evaluation script wrote down."""
