"""Subtraction sets whose moves may be far longer than a machine word, 64 heaps a step.

A sequence lies on a *tape*, uint64[planes, words]. Bit b of word i of plane v says that the heap at
position 64·i + b has nim value v; outcomes need plane 0 alone. A *window* is the fewest words that
span the largest move. Any window decides all that follows it, so a repeated one proves a period.
"""
