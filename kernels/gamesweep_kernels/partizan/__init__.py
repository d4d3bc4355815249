"""Partizan games: the graph of a game's positions, and the canonical form of each.

    hackenbush, colouring --> graph --evaluate--> values, as `layout` describes them

`gamesweep.values` does the same arithmetic in Python, with numbers of any size.
"""
