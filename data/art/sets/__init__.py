"""Builds the environment models in data/models."""
