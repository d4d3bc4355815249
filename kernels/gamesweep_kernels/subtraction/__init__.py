"""Periods of subtraction games with moves up to 63, one set a SIMD lane.

A set is a mask, whose bit s − 1 stands for move s.
"""
