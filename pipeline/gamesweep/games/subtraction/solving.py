"""`solve subtraction`: its options, and the keys that each kind of question gets."""

from dataclasses import replace
from typing import Annotated, Any, Literal, NamedTuple

from gamesweep.core.errors import InputError
from gamesweep.core.game import Move
from gamesweep.core.options import Option
from gamesweep.games.subtraction import all_but, plain
from gamesweep.games.subtraction.finite import PLAIN_WORK, FiniteSequence, addable_moves
from gamesweep.games.subtraction.heaps import HeapValues, judge
from gamesweep.games.subtraction.infinite import (
    MOST_NIM_VALUES,
    MOST_OUTCOMES,
    InfiniteSequence,
    InfiniteSet,
    parse_infinite,
)
from gamesweep.games.subtraction.notation import (
    Moves,
    abbreviate,
    parse_heaps,
    parse_moves,
    parse_outcomes,
)
from gamesweep.games.subtraction.rules import (
    LARGEST_LIMIT,
    MOST_TERMS,
    Convention,
    Cycle,
    default_limit,
    spell,
)
from gamesweep.games.subtraction.solution import OPENING_HEAPS, Layout, SubtractionSolution

NIM = Option("Nim values instead of P and N.")
MISERE = Option("The player who makes the last move loses.")
SINK = Option("Every heap ≤ 0 has value 0, and moves may overshoot. Sequences start at heap 1.")
INITIAL = Option("Outcomes of the heaps just below 0, ending with heap −1.", "PNNN")
ALL_INITIAL = Option("Every cycle of outcomes that any --initial leads to.")
LIMIT = Option(
    "Report a period as unknown when preperiod + period is over this many heaps. "
    "[default: 10^11 divided by the number of moves, or by its square with --nim]",
    at_least=1,
    at_most=LARGEST_LIMIT,
)


class _Question(NamedTuple):
    convention: Convention
    heaps: tuple[int, ...]
    terms: int | None
    limit: int | None
    format: str

    def layout(self, title: str, opening: list[int]) -> Layout:
        convention = self.convention
        title = f"{title}, {convention.describe()}"
        return Layout(title, convention, spell(opening, convention.nim), self.heaps, self.format)


def solve(
    position: Any,
    *,
    nim: Annotated[bool, NIM] = False,
    misere: Annotated[bool, MISERE] = False,
    heap: Annotated[Any, Option("A heap of any size, or several: 10,14,23.", "N[,N…]")] = None,
    terms: Annotated[int | None, Option("Give the first N terms.", at_least=1)] = None,
    format: Annotated[
        Literal["table", "bfile", "csv"],
        Option("How to print --terms. In a b-file P is 0, N is 1."),
    ] = "table",
    sink: Annotated[bool, SINK] = False,
    initial: Annotated[str | None, INITIAL] = None,
    limit: Annotated[int | None, LIMIT] = None,
) -> SubtractionSolution:
    """Find the proven period of a subtraction game, and who wins a heap.

    POSITION is a finite set such as 2,5,7 or 1..5, or one of squares, primes, fibonacci,
    factorials, powers:K (1, K, K², …) and all-but:2,3.
    """
    convention = Convention(nim, misere, sink, "" if initial is None else parse_outcomes(initial))
    heaps = () if heap is None else _read_heaps(heap, convention)
    _check_terms(terms, format, nim)
    question = _Question(convention, heaps, terms, limit, format)
    named = parse_infinite(position)
    if named is None:
        return _solve_finite(parse_moves(position), question)
    if sink or convention.initial:
        raise InputError(f"--sink and --initial need a finite set, and {named.name} is infinite.")
    return _solve_all_but(named, question) if named.excluded else _solve_infinite(named, question)


def moves(
    position: Any, *, heap: Any, sink: bool = False, initial: str | None = None
) -> list[Move]:
    """Every legal move from the heaps. A move's position is what is left, as `heap` reads it."""
    convention = Convention(sink=sink, initial="" if initial is None else parse_outcomes(initial))
    heaps, named = _read_heaps(heap, convention), parse_infinite(position)
    if named and max(heaps) > MOST_TERMS:
        raise InputError(f"Moves of {named.name} are listed for heaps up to {MOST_TERMS:,}.")
    allowed = named.moves_below(max(heaps) + 1) if named else parse_moves(position)
    return [
        convention.take(heaps, which, move)
        for which, size in enumerate(heaps)
        for move in convention.legal(allowed, size)
    ]


def _read_heaps(typed: Any, convention: Convention) -> tuple[int, ...]:
    heaps = parse_heaps(typed)
    if min(heaps) < (least := -len(convention.initial)):
        raise InputError(f"--heap must be at least {least}, not {min(heaps)}.")
    if convention.initial and len(heaps) > 1:
        raise InputError("--initial gives outcomes, which do not decide a sum. Give one --heap.")
    return heaps


def _check_terms(terms: int | None, format: str, nim: bool) -> None:
    if terms is None and format != "table":
        raise InputError(f"--format {format} prints a sequence. Say how much of it with --terms N.")
    if terms and terms > (most := MOST_NIM_VALUES if nim else MOST_OUTCOMES):
        raise InputError(f"--terms must be at most {most:,}{' with --nim' * nim}.")


def _solve_finite(moves: Moves, question: _Question) -> SubtractionSolution:
    def sequence_in(convention: Convention) -> FiniteSequence:
        limit = question.limit or default_limit(len(moves), moves[-1], convention.nim)
        return FiniteSequence(moves, convention, limit)

    convention = question.convention
    sequence = sequence_in(convention)
    keys = _pattern_keys(sequence, sequence.cycle, convention.nim) | {"limit": sequence.limit}
    layout = question.layout(
        f"Subtraction set {{{abbreviate(moves)}}}", sequence.terms(0, OPENING_HEAPS)
    )
    if convention.sink:
        keys["first_heap"] = convention.first_heap
    elif not convention.initial:
        nim_values = _nim_pattern(moves, convention, keys)
        found = nim_values and addable_moves(moves, nim_values)
        keys |= {"addable_moves": found and found.moves, "addable_up_to": found and found.up_to}
        layout = replace(layout, addable_repeats=bool(found and found.repeats))
    if question.terms:
        keys["sequence"] = spell(sequence.terms(0, question.terms), convention.nim)
    if len(question.heaps) > 1 and not convention.nim:
        sequence = sequence_in(replace(convention, nim=True))
    keys |= _heap_keys(sequence, question)
    return SubtractionSolution.of(layout, moves=list(moves), **keys)


def _nim_pattern(
    moves: Moves, convention: Convention, keys: dict[str, Any]
) -> plain.Pattern | None:
    """The nim sequence, if it is at hand or cheap to find."""
    if not convention.nim:
        return plain.solve(moves, Convention(nim=True), PLAIN_WORK)
    known = keys["prefix"] is not None and keys["cycle"] is not None
    return plain.Pattern(keys["prefix"], keys["cycle"]) if known else None


def _solve_infinite(named: InfiniteSet, question: _Question) -> SubtractionSolution:
    convention, heaps = question.convention, question.heaps
    needed = max(heaps, default=0) + 1
    summed = len(heaps) > 1 and not convention.nim
    judged = InfiniteSequence(named, replace(convention, nim=True), needed) if summed else None
    length = max(OPENING_HEAPS, question.terms or 0, 0 if summed else needed)
    sequence = InfiniteSequence(named, convention, length)
    keys = _pattern_keys(sequence, None, convention.nim) | _heap_keys(judged or sequence, question)
    keys["sequence"] = spell(sequence.terms(0, question.terms or OPENING_HEAPS), convention.nim)
    layout = question.layout(f"Subtraction set {named.name}", [])
    return SubtractionSolution.of(layout, moves=named.name, **keys)


def _solve_all_but(named: InfiniteSet, question: _Question) -> SubtractionSolution:
    """The pattern is always that of the nim values, since all but a few heaps are N."""
    nim, limit = question.convention.nim, question.limit or all_but.DEFAULT_LIMIT
    sequence = all_but.AllButSequence(named.excluded, replace(question.convention, nim=True), limit)
    keys = _pattern_keys(sequence, sequence.cycle, nim=True) | _heap_keys(sequence, question)
    terms = sequence.terms(0, question.terms or OPENING_HEAPS)
    keys["sequence"] = spell(terms if nim else [min(value, 1) for value in terms], nim)
    layout = question.layout(f"Subtraction set all but {{{abbreviate(named.excluded)}}}", [])
    return SubtractionSolution.of(
        layout, moves=named.name, saltus=sequence.saltus, limit=limit, **keys
    )


def _pattern_keys(
    sequence: FiniteSequence | InfiniteSequence | all_but.AllButSequence,
    cycle: Cycle | None,
    nim: bool,
) -> dict[str, Any]:
    if cycle is None:
        return dict.fromkeys(["period", "preperiod", "prefix", "cycle"])
    keys: dict[str, Any] = cycle._asdict()
    for key, start, stop in [
        ("prefix", 0, cycle.preperiod),
        ("cycle", cycle.preperiod, sum(cycle)),
    ]:
        keys[key] = spell(sequence.terms(start, stop), nim) if stop - start <= MOST_TERMS else None
    return keys


def _heap_keys(sequence: HeapValues, question: _Question) -> dict[str, Any]:
    if not question.heaps:
        return {}
    keys = judge(sequence, question.heaps)._asdict()
    if not question.convention.nim:
        del keys["nim"]
    return keys
