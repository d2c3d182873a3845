"""The animated characters: their shapes, paint, skeletons and clips."""
