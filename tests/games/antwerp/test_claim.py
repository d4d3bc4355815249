import csv

import gamesweep as gs
from tests.reference import partizan as naive
from tests.reference import sprouts
from tests.support import ROOT


def test_the_records_examples_have_their_values():
    with (ROOT / "results/records/antwerp_claim.csv").open(newline="") as file:
        rows = list(csv.DictReader(file))
    assert {row["game"] for row in rows} == {"col", "snort", "cold antwerp", "hot antwerp"}
    for row in rows:
        value, (*heat, game) = gs.Value.parse(row["example_value"]), row["game"].split()
        assert value.kind == row["kind"]
        assert gs.solve(game, row["example"], **dict.fromkeys(heat, True)).value == str(value)
        if heat:
            by_the_rules = naive.antwerp(heat == ["hot"], True)(sprouts.read(row["example"]))
            assert naive.as_pycgt(value) == by_the_rules


def test_the_manuals_other_counterexamples():
    for hot, position, value in [
        (False, "A:RB.CD:B|A:RE|EB|CD:B", "{1/2|0}"),
        (True, "2:R2A:B|A:B2", "1/2"),
    ]:
        by_the_rules = naive.antwerp(hot, True)(sprouts.read(position))
        assert naive.as_pycgt(gs.Value.parse(value)) == by_the_rules
