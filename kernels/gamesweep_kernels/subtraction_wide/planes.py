"""Extending a sequence by 64 heaps at a time, one nim value after another.

Recurrence: heap n has value v when it has no smaller value and no heap n − s has value v. So plane
    v is `free & ~OR(plane v shifted by s)`, where `free` is what the planes below it left.
Layout: see the package. `moves` is ascending. The value len(moves) needs no plane: it is what
    all the others leave.
Invariant: the words before `start` are final in every plane in use, and span at least a window.
"""

from typing import Any

import numpy as np

from gamesweep_kernels.bits import leading_zeros, trailing_zeros
from gamesweep_kernels.jit import helper, inline, kernel
from gamesweep_kernels.subtraction_wide.words import (
    FLAG,
    FULL,
    INT,
    INTEGERS,
    ONE,
    TAPE,
    ZERO,
    Integers,
    Words,
    at,
    bits_from,
    signed,
    spliced,
)

# Moves this long reach back past whole vectors of words, so their loop is vectorized.
_FAR = 1024
_MOST_WORDS_A_BLOCK = 256
# Past this, sieving a word is quicker.
_MOST_ROUNDS = 12


@inline
def _count_below(moves: Integers, bound: int) -> int:
    count = 0
    while count < len(moves) and moves[count] < bound:
        count += 1
    return count


@inline
def _rounds(move: int) -> Any:
    """How many rounds settle a word. Dividing 32 bits is much quicker than 64."""
    return signed(np.uint32(63) // np.uint32(move))


@inline
def _alternate(free: Any, move: int) -> Any:
    """Solve x = free & ~(x << move). Over GF(2) that is affine, so the reach doubles each step."""
    chosen = chain = free
    while move < 64:
        chosen ^= chain & (chosen << np.uint64(move))
        chain &= chain << np.uint64(move)
        move *= 2
    return chosen


@inline
def _sieve(free: Any, reach: Any) -> Any:
    """Take the first free heap, strike out those that `reach` says can move to it, and so on."""
    chosen = ZERO
    while free:
        first = np.uint64(trailing_zeros(free))
        chosen |= ONE << first
        free &= ~(reach << first)
    return chosen


@inline
def _blocked_by_earlier(plane: Words, word: int, moves: Any) -> Any:
    """The heaps of a word that come in ruled out, or can move to a chosen heap before it."""
    blocked, plane[at(word)] = plane[at(word)], ZERO
    for move in moves:
        blocked |= bits_from(plane, 64 * word - move)
    return blocked


@inline
def _fill_by_rounds(
    plane: Words, start: int, stop: int, moves: Any, doubled: int, iterated: Any, rounds: int
) -> None:
    """Within a word, one move is solved outright, and each round of the `iterated` ones settles
    as many more heaps as the least of them is long. Tuples of moves stay in registers."""
    for word in range(start, stop):
        free = ~_blocked_by_earlier(plane, word, moves)
        chosen = _alternate(free, doubled)
        for _ in range(rounds):
            reached = ZERO
            for move in iterated:
                reached |= chosen << np.uint64(move)
            chosen = _alternate(free & ~reached, doubled)
        plane[at(word)] = chosen


@inline
def _padded(moves: Integers, first: int, stop: int) -> tuple[int, int, int, int, int]:
    """Five of the moves from `first` to `stop` − 1. Repeating the last does no harm."""
    last = max(stop - 1, 0)
    return (
        moves[at(min(first, last))],
        moves[at(min(first + 1, last))],
        moves[at(min(first + 2, last))],
        moves[at(min(first + 3, last))],
        moves[at(min(first + 4, last))],
    )


@helper
def _fill_in_turn(plane: Words, moves: Integers, start: int, stop: int) -> None:
    """Each word comes in as the heaps that are ruled out, and leaves as those that are chosen."""
    near = _count_below(moves, 64)
    first = rounds = 0
    doubled = 64
    if near:
        rounds, by_second = _rounds(moves[0]), _rounds(moves[1]) if near > 1 else 0
        if (by_second + 1) * (64 - leading_zeros(np.uint64(rounds))) + by_second < rounds:
            first, doubled, rounds = 1, moves[0], by_second
    if len(moves) > 5 and rounds * near < 3 * _MOST_ROUNDS:
        _fill_by_rounds(plane, start, stop, moves, doubled, moves[first:near], rounds)
        return
    if len(moves) > 5 or rounds > _MOST_ROUNDS:
        reach = ONE
        for move in moves[:near]:
            reach |= ONE << np.uint64(move)
        for word in range(start, stop):
            plane[at(word)] = _sieve(~_blocked_by_earlier(plane, word, moves), reach)
        return
    every, iterated = _padded(moves, 0, len(moves)), _padded(moves, first, near)
    if len(moves) > 3:
        _fill_by_rounds(plane, start, stop, every, doubled, iterated, rounds)
    else:
        _fill_by_rounds(plane, start, stop, every[:3], doubled, iterated[:3], rounds)


@inline
def _or_shifted(target: Words, source: Words, move: int, start: int, stop: int) -> None:
    back, offset = (move + 63) >> 6, -move & 63
    for word in range(start, stop):
        target[at(word)] |= spliced(source[at(word - back)], source[at(word - back + 1)], offset)


@helper
def _fill_plane(plane: Words, taken: Words, moves: Integers, start: int, stop: int) -> None:
    close = _count_below(moves, _FAR)
    block = stop - start
    if close < len(moves):
        block = min(moves[close] >> 6, _MOST_WORDS_A_BLOCK)
    while start < stop:
        end = min(start + block, stop)
        for index in range(close, len(moves)):
            _or_shifted(taken, plane, moves[index], start, end)
        for word in range(start, end):
            plane[at(word)] = taken[at(word)]
        if close:
            _fill_in_turn(plane, moves[:close], start, end)
        else:
            for word in range(start, end):
                plane[at(word)] = ~plane[at(word)]
        start = end


@helper
def extend(
    tape: Words, moves: Integers, start: int, stop: int, values: int, nim: bool, paired: bool
) -> int:
    """Fill words `start` to `stop` − 1, and return how many nim values have occurred by then.

    `values` is that count so far, and at least 1. Planes beyond it may hold anything. The last two
    rows of the tape are scratch. `paired` says that the heaps of value 1 are those of value 0
    moved up by the least move, as Ferguson (1974) proved for play that ends at heap 0.
    """
    taken, blocked = tape[-1], tape[-2]
    for word in range(start, stop):
        taken[at(word)] = ZERO
    for value in range(len(moves) if nim else 1):
        plane = tape[value]
        if value == 1 and paired:
            for word in range(start, stop):
                plane[at(word)] = ZERO
            _or_shifted(plane, tape[0], moves[0], start, stop)
        else:
            for word in range(start, stop):
                blocked[at(word)] = taken[at(word)]
            _fill_plane(plane, blocked, moves, start, stop)
        if not nim:
            break
        common = FULL
        for word in range(start, stop):
            taken[at(word)] |= plane[at(word)]
            common &= taken[at(word)]
        if value + 1 == values:
            if common == FULL:
                break
            values += 1
            if values <= len(moves):
                for word in range(start):
                    tape[value + 1, at(word)] = ZERO
    return values


@kernel(INT(TAPE, INTEGERS, INT, INT, INT, FLAG, FLAG))
def extend_planes(
    tape: Words, moves: Integers, start: int, stop: int, values: int, nim: bool, paired: bool
) -> int:
    """`extend`, for Python."""
    return extend(tape, moves, start, stop, values, nim, paired)
