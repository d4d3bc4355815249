"""Compiled kernels for gamesweep: arrays in, arrays out. Not a public interface."""
