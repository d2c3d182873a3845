"""Paints the materials and skies in data/textures."""
