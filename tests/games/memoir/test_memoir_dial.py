"""The Day Cycle with no board."""

from pathlib import Path

import pytest
from hypothesis import strategies as st

import kit
from kit.games import memoir
from tests.hands import enter, press, words
from tests.promises import promises_test


def test_the_dial_turns_and_rolls_as_a_battle_does():
    dial, battle = memoir.scorekeeper(cycle="random", seed=5), memoir.Battle(cycle="random", seed=5)
    for _ in range(12):
        assert dial.do(memoir.EndTurn()) == battle.do(memoir.EndTurn())


def test_medals_are_counted_and_never_owed():
    dial = memoir.scorekeeper()
    for medal in (memoir.Medal("allies", 2), memoir.Medal("Axis"), memoir.Medal("allies", -1)):
        dial.do(medal)
    assert dial.state.medals == (1, 1)
    with pytest.raises(kit.Illegal, match="have only 1 medal to lose"):
        dial.do(memoir.Medal("axis", -2))


def test_an_evening_at_the_desk():
    desk = memoir.desk(memoir.scorekeeper())
    press(desk, "End turn", "End turn", "End turn", "+")
    assert "4 Turn 4, Sunset" in words(desk)
    assert "Next turn: Twilight, 3." in words(desk)
    press(desk, "Planes", "Real dice")
    enter(desk, "Enemies", "1")
    assert "2 dice, 1 for enemies and 1 for darkness: 31% to be downed" in words(desk)
    press(desk, "Roll the Air Check", "star", "grenade")
    assert "the plane is downed" in words(desk)
    press(desk, "Day", "Log", "Rules", "Print", "File")
    kit.write_report(desk.game, "dial.html")
    assert "Allies 1, Axis 0." in Path("dial.html").read_text(encoding="utf-8")


ACTIONS = st.one_of(
    st.just(memoir.EndTurn()),
    st.builds(memoir.Medal, st.sampled_from(["allies", "axis"]), st.integers(-2, 2)),
    st.builds(memoir.AirCheck, st.sampled_from([None, (4, 4)]), enemies=st.integers(0, 2)),
    st.builds(memoir.SetTime, cycle=st.sampled_from(["fixed", "random", "night"])),
)
test_promises = promises_test(st.builds(memoir.scorekeeper), lambda game: ACTIONS, examples=5, odds_of=memoir.EndTurn)
