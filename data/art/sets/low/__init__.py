"""The sets of the tour for old machines: the same plans, in few triangles."""
