"""A die may have any number of faces."""

from collections import Counter
from dataclasses import replace
from fractions import Fraction

import pytest

import kit
from kit import maker as m
from tests.hands import press, widgets


@m.checked
class State:
    rules: m.Rules
    total: int = 0
    turn: int = 1

    @property
    def moment(self):
        return f"Throw {self.turn}"


@m.checked
class Throw(m.Action[State]):
    sides: int

    def apply(self, state, dice):
        face = dice.roll("for luck", "the player", m.Die(tuple(range(1, self.sides + 1))))
        return replace(state, total=face, turn=state.turn + 1)

    def describe(self, before, after):
        return f"It is {after.total}."


class Throwing(m.Game[State]):
    kind, state_type, actions = "throwing", State, (Throw,)


class ThrowingDesk(m.Desk[Throwing]):
    game_type = Throwing

    def scene(self):
        return m.table_scene(kit.Table(10, 10))

    def fill_play(self, form):
        self.action_button(form, "Throw", Throw(12))


@pytest.mark.parametrize("sides", [3, 10, 20])
def test_seeded_play_real_dice_odds_and_saves_agree(sides):
    game = Throwing(State(m.Rules()))
    assert game.odds(Throw(sides), lambda state: state.total) == dict.fromkeys(range(1, sides + 1), Fraction(1, sides))
    counts = Counter(game.do(Throw(sides)).faces[0] for _ in range(100 * sides))
    assert sorted(counts) == list(range(1, sides + 1))
    assert all(60 < count < 140 for count in counts.values())
    assert game.do(Throw(sides), dice=[sides]).entry.line == f"It is {sides}."
    with pytest.raises(kit.Illegal, match=f"from 1 to {sides}"):
        game.do(Throw(sides), dice=[sides + 1])
    kit.save(game, "game.json")
    assert kit.load("game.json") == game


def test_the_odds_hold_when_a_die_is_rolled_only_sometimes():
    def rule(dice):
        return dice.roll("", "", m.at_least(4)) and dice.roll("", "", m.at_least(10, sides=10))

    assert kit.Odds.of(rule)[True] == Fraction(1, 20)


def test_a_legend_reads_past_nine():
    assert m.Die(("miss",) * 9 + ("hit",) * 2 + ("wreck",)).legend == "1-9 miss, 10-11 hit, 12 wreck"
    assert m.at_least(11, sides=20).legend == "11+"
    assert m.Die((True, True, False)).legend == "1-2 True, 3 False"


def test_the_tray_takes_any_face():
    desk = ThrowingDesk(Throwing(State(m.Rules())))
    press(desk, "Real dice", "Throw", "11", "Throw")
    next(each for each in widgets(desk) if getattr(each, "placeholder", "") == "or type").value = "12"
    assert [step.faces for step in desk.game.steps] == [[11], [12]]
    desk.close()
