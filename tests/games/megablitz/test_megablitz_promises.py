from pathlib import Path

import pytest
from hypothesis import strategies as st

import kit
from kit.games import megablitz as mb
from tests.games.megablitz.players import any_action, disguised, skirmish
from tests.hands import rules_file
from tests.outside import ROOT, from_bytes, read_by, starting_at, to_bytes
from tests.promises import promises_test

SAVE = Path(__file__).parents[2] / "saves" / "megablitz-1.json"


def views(state):
    for viewer in ("blue", "onlooker"):
        yield tuple(starting_at(mb.Battle, each).view(viewer) for each in (state, disguised(state, len(state.signals))))


test_promises = promises_test(
    st.builds(skirmish, st.integers(1, 99)), any_action, steps=50, examples=5, odds_of=(mb.Fight,), views=views
)


def test_the_first_format_still_opens_and_replays():
    game = kit.load(SAVE)
    assert game.view("red").supply.loc["Militia", "supply"] == "cut off"
    assert game.state_at(game.position - 2).unshared_hits
    assert from_bytes(to_bytes(game)).view("blue") == game.view("blue")


def test_the_first_design_still_opens_and_replays():
    design = kit.load(SAVE.with_name("megablitz.design-1.json"))
    assert (design.table["Ford bridge"].kind, design.faults) == ("bridge", [])
    design.undo()
    assert [fault.rule for fault in design.faults] == ["Bridges"]


def test_the_shipped_example_is_the_example():
    assert (
        kit.load(ROOT / "examples/megablitz-crossing.json")
        .view("umpire")
        .stands.equals(mb.example().view("umpire").stands)
    )


@pytest.mark.parametrize(
    ("old", "new"),
    [
        (b'"viewer": "umpire"', b'"viewer": "red"'),
        (b'"marker": "Red 1"', b'"marker": ""'),
        (b'"kind": "river"', b'"kind": "lava"'),
    ],
)
def test_a_damaged_save_is_refused(old, new):
    with pytest.raises(kit.BadFile, match="damaged"):
        from_bytes(to_bytes(skirmish()).replace(old, new))


def test_house_rules_come_from_a_file():
    Path("club.toml").write_text('ground_scale = 2\nseason = "Winter"\nhit_static = [7, 6, 5, 7, 7]\n')
    rules = mb.HouseRules.read("club.toml")
    assert (rules.ground_scale, rules.season, rules.standing("hit_static")) == (2, "winter", "house rule")
    assert read_by(mb.HouseRules.read, rules_file(mb.desk(mb.scorekeeper(rules=rules))), "again.toml") == rules
    assert mb.combat_odds(1, "mobile", "static", rules=rules).mean() * 6 == 1
