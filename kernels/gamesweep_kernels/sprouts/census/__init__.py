"""Kernels for a census of Sprouts: each works on a whole column of positions."""
