"""Sweeps over chosen sets. A *source* numbers the sets, and `ChosenSets` solves them."""
