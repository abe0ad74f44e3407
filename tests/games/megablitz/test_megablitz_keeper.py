"""Phases, supply and recce with no map."""

import re
from pathlib import Path

import pytest
from hypothesis import strategies as st

import kit
from kit.games import megablitz
from kit.games.megablitz import AddFormation, AddStock, AirPhases, DropFormation, NextPhase, RollRecce, SupplyRoute
from tests.hands import enter, press, words
from tests.promises import promises_test


def on_to(keeper, phase):
    keeper.do(NextPhase())
    while keeper.state.phase != phase:
        keeper.do(NextPhase())
    return keeper.state


@pytest.mark.parametrize(
    ("aircraft", "numbers"), [(True, "12 1 2 3.1 4 5 6 9.1 10 11 12 1"), (False, "12 1 2 5 6 9.1 10 12 1")]
)
def test_the_phases_come_in_the_printed_order(aircraft, numbers):
    keeper = megablitz.scorekeeper()
    keeper.do(AirPhases(aircraft))
    for number in numbers.split():
        keeper.do(NextPhase())
        assert keeper.state.caption.split()[0] == number
    assert keeper.state.date == "Turn 2, day 1, 08:00"


def test_each_night_draws_supplies_and_a_shortage_lasts_until_it_is_met():
    keeper = megablitz.scorekeeper(rules=megablitz.HouseRules(season="winter"))
    keeper.do(AddFormation("Rifles", log=3, pol=2))
    keeper.do(AddFormation("Panzers", "red", log=5, pol=1, motorised=True))
    keeper.do(SupplyRoute("rifles", "low"))

    def night():
        state = on_to(keeper, "cut off and spent")
        return state.turn, *((each.log, each.pol, state.supply(each)) for each in state.stands)

    assert night() == (5, (2, 2, "low"), (4, 0, "normal"))
    assert night() == (10, (1, 2, "low"), (3, 0, "cut off"))
    assert night() == (15, (0, 2, "low"), (2, 0, "spent"))
    on_to(keeper, "resupply")
    keeper.do(AddStock("Panzers", "pol", 3))
    assert night() == (20, (0, 2, "cut off"), (1, 2, "normal"))


@pytest.mark.parametrize(
    ("roll", "faces", "news"),
    [
        (RollRecce(), [1], "Blue scores 2, and learns nothing."),
        (RollRecce("red", quality="veteran", earlier=1), [2], "Red scores 5, .* unit type, order and SP within 1.$"),
        (RollRecce(aircraft=True, hidden=True, vision_aids=True), [2], "scores 3, and learns the target's unit type.$"),
        (RollRecce(aggressiveness=3), [5], "scores 8, .* unit ID and exact SP. The recce stand loses 1 SP."),
        (RollRecce(counter="trained", heavy=True), [3, 4], "scores 0, and learns nothing. The recce stand loses"),
    ],
)
def test_recce_follows_the_printed_tables(roll, faces, news):
    keeper = megablitz.scorekeeper()
    on_to(keeper, "announce recce")
    assert re.search(news, keeper.do(roll, faces).entry.line)


@pytest.mark.parametrize(
    ("action", "why"),
    [
        (RollRecce(), "Recce belongs in phase 9"),
        (AddFormation("rifles"), "Two formations are called"),
        (AddStock("Rifles", "log", -4), "would leave -1 LOG"),
        (AddStock("Rifle", "log"), "Did you mean 'Rifles'"),
        (SupplyRoute("Rifles", "spent"), "normal, low or isolated"),
    ],
)
def test_refusals(action, why):
    keeper = megablitz.scorekeeper()
    keeper.do(AddFormation("Rifles"))
    with pytest.raises(kit.Illegal, match=why):
        keeper.do(action)


def test_a_day_at_the_desk_and_its_papers():
    desk = megablitz.desk(megablitz.scorekeeper())
    enter(desk, "LOG", 0)
    press(desk, "winter", "Either side has aircraft", "Add it", "Start the battle", *["Next phase"] * 5)
    assert "unit type: 83%" in words(desk)
    press(desk, "Poor weather", "Real dice", "Roll for recce", "4")
    assert "Blue scores 4, and learns the target's unit type and order." in words(desk)
    press(desk, *["Next phase"] * 28)
    assert "Blue division is short of LOG" in words(desk)
    press(desk, "Next phase")
    assert "Blue division is Cut Off: only Static or Retreat; starts no combat" in words(desk)
    press(desk, "Supply", "+", "isolated", "Log", "Rules", "Print", "File")
    kit.write_report(desk.game, "day.html")
    assert "<td>Blue division</td><td>Blue</td><td>1</td>" in Path("day.html").read_text(encoding="utf-8")
    with pytest.raises(kit.Illegal, match="Choose reference or markers"):
        kit.print_out(desk.game, "day.pdf")
    with pytest.raises(kit.Illegal, match="has no map"):
        kit.write_map(desk.game, "day.png")


NAMES = st.sampled_from(["A", "B"])
ACTIONS = st.one_of(
    st.just(NextPhase()),
    st.builds(AddFormation, NAMES, log=st.integers(0, 1), motorised=st.booleans()),
    st.builds(DropFormation, NAMES),
    st.builds(AddStock, NAMES, st.sampled_from(["log", "pol"]), st.integers(-1, 1)),
    st.builds(SupplyRoute, NAMES, st.sampled_from(["low", "spent"])),
    st.builds(RollRecce, counter=st.sampled_from([None, "raw"])),
)
SHORT_DAYS = st.builds(megablitz.scorekeeper, rules=st.just(megablitz.HouseRules(daylight={"spring": 1})))
test_promises = promises_test(SHORT_DAYS, lambda game: st.just(NextPhase()) | ACTIONS, examples=6, odds_of=RollRecce)
