"""A store written in format 1 must open, whole, in every release. Never regenerate it."""

import json
import shlex
import shutil

import pytest

from tests.support import ROOT, run, run_json

FIXTURE = ROOT / "tests/data/format_1"
ANSWERS = json.loads((FIXTURE / "answers.json").read_text())


@pytest.fixture(autouse=True)
def copied(store):
    shutil.copytree(FIXTURE / "store", store)


def test_queries_give_what_they_gave():
    for query, rows in ANSWERS.items():
        assert json.loads(run("query", query, "--format", "json").stdout) == rows, query


def test_it_verifies_and_compacts():
    assert run("verify", "--sample", 2).exit_code == 0
    assert run("compact").exit_code == 0
    test_queries_give_what_they_gave()


def test_each_sweep_reuses_every_shard():
    tables = run_json("tables")
    assert len(tables) > 10
    for table in tables:
        assert table["complete"]
        _, *command = shlex.split(table["command"])
        if command[0] == "sweep":
            assert run_json(*command)["shards_run"] == 0, command


def test_tables_can_be_extended():
    assert run_json("sweep", "subtraction", "--max-move", 10)["shards_reused"] > 0
    assert run_json("sweep", "roses", "--colours", 3, "--max-heap", 20)["shards_reused"] > 0
    totals = (
        "select (select sum(period) from subtraction where max_move = 10), "
        "(select count(*) from roses_3 where outcome = 'P')"
    )
    assert run("query", totals, "--format", "csv").stdout.endswith("\n6539,506\n")
