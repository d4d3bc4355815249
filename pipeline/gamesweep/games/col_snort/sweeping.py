"""`sweep col` and `sweep snort`: all connected graphs or trees up to a size, or those of a file."""

from collections.abc import Callable, Iterator, Mapping
from pathlib import Path
from typing import Annotated, Any

from gamesweep.core.errors import InputError
from gamesweep.core.game import Recheck
from gamesweep.core.options import Option
from gamesweep.core.spec import Column
from gamesweep.core.sweep import Estimate, Span, Sweep
from gamesweep.games.col_snort import enumeration, graph6
from gamesweep.games.col_snort.board import Board, Rule
from gamesweep.games.col_snort.graph6 import Neighbours
from gamesweep.games.col_snort.notation import Position, format_position, parse_position
from gamesweep.games.col_snort.search import MAX_COMPILED_VERTICES, plain_solver, values
from gamesweep.games.partizan import trees as tree_order
from gamesweep.games.partizan.plain import FEW_STATES, ZERO
from gamesweep.games.partizan.sweeping import (
    ChosenSweep,
    EachTimeLimit,
    PartizanSweep,
    Row,
    check_one_source,
    line_size,
    partizan_spec,
    rechecked,
)
from gamesweep.values import Value

MAX_GRAPH_VERTICES = 10
MAX_TREE_VERTICES = 20

_SIZES = (
    Column("vertices", "int16", "The number of vertices."),
    Column("edges", "int32", "The number of edges."),
    Column("max_degree", "int16", "The most edges at one vertex."),
    Column("graph6", "string", "The graph in graph6, without its tints.", "plain"),
)


def sweeper(rule: Rule) -> Callable[..., Sweep]:
    def sweep(
        *,
        max_vertices: Annotated[int | None, Option("The most vertices.", at_least=1)] = None,
        trees: Annotated[bool, Option("Trees only.")] = False,
        from_: Annotated[
            Path | None, Option("A file with a graph on each line: graph6, say.")
        ] = None,
        time_limit: EachTimeLimit = None,
    ) -> Sweep:
        """Find the value of every connected graph up to 10 vertices, or every tree up to 20."""
        check_one_source("--max-vertices", max_vertices, from_, time_limit, trees=trees)
        if from_ is not None:
            return _Chosen(rule, from_, time_limit)
        assert max_vertices is not None
        if max_vertices > (MAX_TREE_VERTICES if trees else MAX_GRAPH_VERTICES):
            raise InputError(
                f"--max-vertices is at most {MAX_GRAPH_VERTICES}, or {MAX_TREE_VERTICES} with "
                "--trees. Give larger graphs in a graph6 file, with --from."
            )
        return _AllGraphs(rule, max_vertices, trees)

    return sweep


def _sizes(graph: Neighbours) -> dict[str, Any]:
    degrees = list(map(int.bit_count, graph))
    return {
        "vertices": len(graph),
        "edges": sum(degrees) // 2,
        "max_degree": max(degrees, default=0),
        "graph6": graph6.encode(graph),
    }


def _seconds(rule: Rule, vertices: int) -> float:
    """A guess for one graph."""
    return 4e-4 + (1.5e-6 if rule == "snort" else 1e-6) * 2.0 ** min(vertices, 40)


def _board_solver(rule: Rule) -> Callable[[Board], Value]:
    from gamesweep.games.col_snort.compiled import CompiledSolver

    compiled = CompiledSolver(rule)

    def solve(board: Board) -> Value:
        if len(board.neighbours) <= MAX_COMPILED_VERTICES:
            return compiled.values([board])[0]
        return sum((values(rule, [part])[0] for _, part in board.components(rule)), ZERO)

    return solve


class _AllGraphs(PartizanSweep):
    """A line for each number of vertices. Its units are trees, or the parents of graphs."""

    def __init__(self, rule: Rule, max_vertices: int, trees: bool) -> None:
        self._rule, self._max_vertices, self._trees = rule, max_vertices, trees
        title = f"{rule.title()} on {'trees' if trees else 'connected graphs'}"
        self.spec = partizan_spec(rule + "_trees" * trees, title, {"trees": trees}, _SIZES)

    def _units(self, n: int) -> int:
        return tree_order.count_trees(n) if self._trees else enumeration.count_connected(n - 1)

    def spans(self) -> list[Span]:
        return [Span(f"vertices_{n}", 0, self._units(n)) for n in range(1, self._max_vertices + 1)]

    def estimate(self, span: Span) -> Estimate:
        n = line_size(span)
        units = self._units(n)
        graphs = units if self._trees else enumeration.count_connected(n)
        count = graphs * span.stop // units - graphs * span.start // units
        return Estimate(count, count * _seconds(self._rule, n), count * (20 + 1.5**n))

    def _graphs(self, span: Span) -> Iterator[Neighbours]:
        n = line_size(span)
        for unit in range(span.start, span.stop):
            if self._trees:
                edges = tree_order.edges_of(tree_order.tree(n, unit))
                yield graph6.from_edges(n, [(u, v) for u, v, _ in edges])
            else:
                yield from enumeration.children(enumeration.connected_graphs(n - 1)[unit])

    def rows(self, span: Span) -> Iterator[Row]:
        solve = _board_solver(self._rule)
        for graph in self._graphs(span):
            position = Position.numbered(graph)
            yield Row(format_position(position), solve(position.board), _sizes(graph))


class _Chosen(ChosenSweep):
    def __init__(self, rule: Rule, path: Path, time_limit: float | None) -> None:
        self._rule = rule
        super().__init__(rule, path, time_limit, _SIZES)

    def read(self, line: str) -> tuple[str, float]:
        position = parse_position(line)
        return format_position(position), _seconds(self._rule, len(position.names))

    def solver(self) -> Callable[[str], Value]:
        solve = _board_solver(self._rule)
        solve(Board.untinted((0,)))  # Compiling must not use up the first position's time.
        return lambda position: solve(parse_position(position).board)

    def sizes(self, position: str) -> Mapping[str, Any]:
        return _sizes(parse_position(position).board.neighbours)


def rechecker(rule: Rule) -> Recheck:
    def solve(position: str) -> Row:
        board = parse_position(position).board
        return Row(position, plain_solver(rule, 4 * FEW_STATES)(board), _sizes(board.neighbours))

    return lambda settings, item: rechecked(item, solve)
