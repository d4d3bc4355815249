"""All that a misère search keeps, as arrays that Python allocates and grows.

A kernel that lacks room in an array names it in `state.short` and returns, having changed nothing
that it cannot do again.

A land or a node is known by a key of 128 bits. An *index* is an open-addressed table whose slots
hold 32 bits of a hash above 1 + the number of a record; it has twice as many slots as there can be
records. Slots are placed by their high bits, so that a table is rebuilt in one sequential pass.
"""

from typing import Any, NamedTuple, TypeAlias

import numba
import numpy as np
from numba import types
from numpy.typing import NDArray

from gamesweep_kernels.jit import kernel
from gamesweep_kernels.sprouts.compact import inline
from gamesweep_kernels.sprouts.hashing import Hash
from gamesweep_kernels.sprouts.layout import WORK, record, signed

NONE = -1
TOO_MANY_MOVES = -2  # As `state.short`.
INFINITE = 2**31 - 1  # As `proof`: the node is P. As `disproof`: it is N.
MAX_RECORDS = 2**31 - 1

Key: TypeAlias = tuple[Hash, Hash]
Record: TypeAlias = Any
Array: TypeAlias = NDArray[Any]

_KEY = (("high", np.uint64), ("low", np.uint64))
LAND = record(
    *_KEY,
    ("start", np.int64),  # Of its text.
    ("first_edge", np.int32),  # NONE until its children are listed.
    ("n_edges", np.int32),
    ("tree", np.int32),  # Or NONE.
    ("moves", np.int32),  # An estimate of their number.
    ("lives", np.int16),
    ("losing", np.uint16),  # Bit masks of the kinds of company in which it was found P,
    ("winning", np.uint16),  # and N.
)
TREE = record(
    ("first_option", np.int32),
    ("n_options", np.int32),
    ("depth", np.int16),
    ("nim", np.uint8),
    ("misere_nim", np.uint8),
    ("wild", np.bool_),  # Some follower has a pair of those that no position of Nim has.
)
SUM = record(("one", np.int32), ("other", np.int32), ("tree", np.int32))
TASK = record(("one", np.int32), ("other", np.int32))  # Two trees to add, or a land and NONE.
NODE = record(*_KEY, ("proof", np.int32), ("disproof", np.int32))  # Free while both are 0.
SEEN = record(*_KEY, ("stamp", np.int64))
CHILD = record(
    *_KEY,
    ("proof", np.int32),
    ("disproof", np.int32),
    ("part", np.int32),  # Where the parent's part that is moved in lies, in `parts`.
    ("move", np.int32),  # Where what it leaves lies, in `edges` or `options`.
)
FRAME = record(
    *_KEY,
    ("proof", np.int64),
    ("disproof", np.int64),
    ("proof_limit", np.int64),
    ("disproof_limit", np.int64),
    ("first_part", np.int64),
    ("end_part", np.int64),
    ("first_child", np.int64),
    ("end_child", np.int64),  # NONE until they are listed.
)
STATE = record(
    ("short", np.int64),  # The array that lacks room, or NONE.
    ("budget", np.int64),  # Children that this call may still look at.
    ("stamp", np.int64),
    ("small", np.int64),  # A land with at most so many lives is reduced before it is searched.
    ("generated", np.int64),  # Moves played so far.
    ("winning_part", np.int64),  # Of the child that was last found to win, as in CHILD.
    ("winning_move", np.int64),
)


class Tables(NamedTuple):
    text: Array
    lands: Array
    edges: Array  # The children of lands: each lists its lands, the last one as ~land.
    trees: Array  # Tree t ^ 1 is tree t plus a heap of one. 0 is the game with no move.
    options: Array  # Ascending for each tree, and all less than it.
    sums: Array
    tasks: Array
    nodes: Array
    frames: Array  # The path from the root.
    parts: Array  # Of the frames: a land, or ~tree.
    children: Array  # Of the frames.
    seen: Array  # A set of keys, emptied by a new stamp.
    lands_index: Array
    trees_index: Array
    sums_index: Array
    used: Array  # How much of each growing array is in use.
    state: Array
    work: Array


TEXT, LANDS, EDGES, TREES, OPTIONS, SUMS, TASKS, NODES, FRAMES, PARTS, CHILDREN, SEEN_KEYS = range(
    12
)
DTYPES: dict[str, Any] = {
    "text": np.uint8,
    "lands": LAND,
    "edges": np.int32,
    "trees": TREE,
    "options": np.int32,
    "sums": SUM,
    "tasks": TASK,
    "nodes": NODE,
    "frames": FRAME,
    "parts": np.int32,
    "children": CHILD,
    "seen": SEEN,
    "lands_index": np.uint64,
    "trees_index": np.uint64,
    "sums_index": np.uint64,
    "used": np.int64,
    "state": STATE,
    "work": WORK,
}
_ARRAY_TYPES = {name: numba.from_dtype(np.dtype(kind))[::1] for name, kind in DTYPES.items()}
TABLES_TYPE = types.NamedTuple([_ARRAY_TYPES[name] for name in Tables._fields], Tables)

HALF = np.uint64(32)
LOW_HALF = np.uint64(2**32 - 1)


@inline
def has_room(t: Tables, which: int, amount: int, capacity: int) -> bool:
    if t.used[which] + amount > capacity:
        t.state[0].short = which
        return False
    return True


@inline
def take(t: Tables, which: int) -> int:
    """Claim the next item of an array, and return its place."""
    t.used[which] += 1
    return signed(t.used[which] - 1)


@inline
def home(hashed: Hash, table: Array) -> int:
    return signed((hashed >> HALF) * np.uint64(len(table)) >> HALF)


@inline
def following(slot: int, table: Array) -> int:
    return slot + 1 if slot + 1 < len(table) else 0


@inline
def next_match(index: Array, hashed: Hash, slot: int) -> tuple[int, int]:
    """The first slot from here on that may hold a hash, and its record; or a free one, and NONE."""
    while index[slot] and (index[slot] ^ hashed) >> HALF:
        slot = following(slot, index)
    return slot, signed(index[slot] & LOW_HALF) - 1


@inline
def enter(index: Array, slot: int, hashed: Hash, number: int) -> None:
    index[slot] = hashed & ~LOW_HALF | np.uint64(number + 1)


@inline
def find_node(nodes: Array, key: Key) -> Record:
    """The node with a key, or else the free one where it belongs."""
    slot = home(key[0], nodes)
    while nodes[slot].proof | nodes[slot].disproof and (nodes[slot].high, nodes[slot].low) != key:
        slot = following(slot, nodes)
    return nodes[slot]


@inline
def is_new(t: Tables, key: Key, mask: int) -> bool:
    """Enter a key in seen[: mask + 1], and say whether it was missing."""
    slot, stamp = signed(key[0] >> HALF) & mask, t.state[0].stamp
    while t.seen[slot].stamp == stamp:
        if (t.seen[slot].high, t.seen[slot].low) == key:
            return False
        slot = (slot + 1) & mask
    t.seen[slot].high, t.seen[slot].low = key
    t.seen[slot].stamp = stamp
    return True


@inline
def clear_seen(t: Tables, count: int) -> int:
    """Empty the set, and return a mask that suits so many keys; 0 if there is no room."""
    t.state[0].stamp += 1
    mask = 63
    while mask < 2 * count:
        mask = 2 * mask + 1
    return mask if has_room(t, SEEN_KEYS, mask + 1, len(t.seen)) else 0


@kernel((_ARRAY_TYPES["lands_index"],) * 2)
def copy_index(old: Array, new: Array) -> None:
    for entry in old:
        if entry:
            slot = home(entry, new)
            while new[slot]:
                slot = following(slot, new)
            new[slot] = entry


@kernel((_ARRAY_TYPES["nodes"],) * 2)
def copy_nodes(old: Array, new: Array) -> None:
    for slot in range(len(old)):
        node = old[slot]
        if node.proof | node.disproof:
            copy = find_node(new, (node.high, node.low))
            copy.high, copy.low = node.high, node.low
            copy.proof, copy.disproof = node.proof, node.disproof
