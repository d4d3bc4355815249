"""Lights Out: nullities by polynomials over GF(2), and searches for the fewest presses."""
