"""Subtraction games, straight from the definition."""

from itertools import count, islice


def moves_of(mask):
    return [move for move in range(1, mask.bit_length() + 1) if mask >> (move - 1) & 1]


def _nim_sequence(moves, misere):
    values = []
    for heap in count():
        options = {values[heap - move] for move in moves if move <= heap}
        mex = next(value for value in count() if value not in options)
        values.append(1 if misere and not options else mex)
        yield values[-1]


def _outcome_sequence(moves, misere):
    found = []
    for heap in count():
        options = [found[heap - move] for move in moves if move <= heap]
        found.append("N" if "P" in options or (misere and not options) else "P")
        yield found[-1]


def nim_values(moves, heaps, misere=False):
    return list(islice(_nim_sequence(moves, misere), heaps))


def outcomes(moves, heaps, misere=False):
    return "".join(islice(_outcome_sequence(moves, misere), heaps))


def prefix_and_cycle(moves, nim=False, misere=False):
    """The shortest prefix and cycle, as lists. A window of max(moves) terms decides the next."""
    width = max(moves)
    terms, starts = [], {}
    for term in (_nim_sequence if nim else _outcome_sequence)(moves, misere):
        terms.append(term)
        if (start := len(terms) - width) >= 0:
            first = starts.setdefault(tuple(terms[start:]), start)
            if first != start:
                return terms[:first], terms[first:start]
    raise AssertionError("The sequence is endless.")


def period_and_preperiod(moves, nim=False, misere=False):
    prefix, cycle = prefix_and_cycle(moves, nim, misere)
    return len(cycle), len(prefix)
