"""Each figure is checked by the numbers that it draws."""

import numpy as np
import pytest

import gamesweep as gs
from gamesweep.plots import kinds_for
from tests.support import cases, run, run_json


@pytest.fixture(scope="module")
def filled(client, tmp_path_factory):
    where = {"store": tmp_path_factory.mktemp("plots"), "client": client}
    gs.sweep("subtraction", max_move=10, summary=True, **where)
    gs.sweep("subtraction", family="a, b", range=["a=1..3", "b=4..9"], name="pairs", **where)
    gs.sweep("roses", colours=3, max_heap=6, **where)
    gs.sweep("lights-out", max_side=5, **where)
    return where["store"]


@pytest.fixture(autouse=True)
def store(filled, monkeypatch):
    monkeypatch.setenv("GAMESWEEP_STORE", str(filled))


def cells(figure):
    return np.ma.filled(figure.axes[0].images[0].get_array().astype(float), -1)


def test_records_are_drawn_with_the_published_ones():
    known = [
        int(row["max_period"])
        for row in cases("subtraction_totals")
        if row["sequence"] == "outcome"
    ]
    axes = gs.plot("records").axes[0]
    assert list(axes.lines[0].get_ydata()) == known[:10]
    assert axes.collections[0].get_offsets()[:, 1].tolist() == known[:10]
    assert not gs.plot("records", "pairs").axes[0].collections


def test_the_distribution_counts_every_set():
    points = gs.plot("periods", max_move=10).axes[0].collections[0].get_offsets()
    assert (points[:, 1].sum(), points[:, 0] @ points[:, 1]) == (512, 6539)


def test_a_family_has_its_parameters_for_axes():
    periods = [[gs.solve("subtraction", [a, b]).period for a in (1, 2, 3)] for b in range(4, 10)]
    assert cells(gs.plot("heatmap", "pairs")).tolist() == periods
    assert cells(gs.plot("heatmap", "pairs", x="b")).T.tolist() == periods


def test_a_slice_of_roses():
    image = cells(gs.plot("roses", "roses_3", heaps="1"))
    for h1, h2 in np.ndindex(6, 6):
        assert image[h2, h1] == (-1 if h2 > h1 else h1 % 2 == h2 % 2 == 0)


def test_nullities():
    assert cells(gs.plot("nullities")).diagonal().tolist() == [0, 0, 0, 4, 2]
    shipped = gs.plot("nullities", "records.lights_out_grid_square").axes[0].collections[0]
    assert [4, 4] in shipped.get_offsets().tolist()


def test_a_sequence():
    assert cells(gs.plot("sequence", "1,2", nim=True, terms=7, width=4)).tolist() == [
        [0, 1, 2, 0],
        [1, 2, 0, -1],
    ]


def test_a_thermograph():
    left, right, mast = (
        line.get_xydata().tolist() for line in gs.plot("thermograph", "{{5|3}|0}").axes[0].lines
    )
    assert (left, right, mast[0]) == ([[3, 0], [3, 1], [2, 2]], [[0, 0], [2, 2]], [2, 2])


def test_parallel_edges_are_drawn_apart():
    figure = gs.plot("hackenbush", "0-1:B 0-1:B 1-0:R 1-1:R 7-8:G")
    *edges, _ground = figure.axes[0].lines
    assert len({tuple(line.get_xydata()[10]) for line in edges}) == len(edges) == 4
    assert figure._repr_png_().startswith(b"\x89PNG")


@pytest.mark.parametrize(
    ("suffix", "start"), [("png", b"\x89PNG"), ("SVG", b"<?xml"), ("pdf", b"%PDF")]
)
def test_the_suffix_chooses_the_format(tmp_path, suffix, start):
    assert run("plot", "thermograph", "-{1|0}", "--output", tmp_path / f"t.{suffix}").exit_code == 0
    assert (tmp_path / f"t.{suffix}").read_bytes().startswith(start)


@pytest.mark.parametrize(
    ("words", "message"),
    [
        ("record", "Did you mean records"),
        ("records --output x.gif", ".png, .svg or .pdf"),
        ("records roses_3", "counts no period"),
        ("heatmap roses_3", "--x and --y"),
        ("heatmap pairs --value perod", "Did you mean period"),
        ("heatmap pairs --value moves", "Error"),
        ("roses roses_3 --heaps 1,2", "needs 1 heaps"),
        ("roses roses_3 --heaps 99", "no rows"),
        ("hackenbush", "needs a position"),
    ],
)
def test_refusals(words, message):
    result = run("plot", *words.split())
    assert (result.exit_code, message in result.stderr) == (2, True)


def test_the_plots_offered_for_a_table_can_be_drawn():
    offered = {table["table"]: kinds_for(table) for table in run_json("tables")}
    assert offered["pairs"] == ["records", "periods", "heatmap"]
    for table, kinds in offered.items():
        assert kinds
        assert all(gs.plot(kind, table).axes for kind in kinds)
