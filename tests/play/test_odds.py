from fractions import Fraction

import icepool
import pytest
from hypothesis import given
from hypothesis import strategies as st

import kit
from kit.maker import Die, at_least


def exact(die):
    return {outcome: Fraction(n, die.denominator()) for outcome, n in die.items() if n}


@given(st.integers(1, 7), st.integers(0, 6), st.integers(2, 6))
def test_branching_agrees_with_icepool(score, count, save):
    def rule(dice):
        hits = dice.tally("hit", "A", at_least(score), count)[True]
        return dice.tally("save", "B", at_least(save), hits)[False]

    assert dict(kit.Odds.of(rule)) == exact(count @ ((icepool.d6 >= score) & (icepool.d6 < save)).if_else(1, 0))


def test_arithmetic_agrees_with_icepool():
    d6 = kit.Odds.of(lambda dice: dice.roll("", "", Die((1, 2, 3, 4, 5, 6))))
    assert dict(d6 + d6) == exact(2 @ icepool.d6)
    assert dict(d6.then(lambda n: d6 if n == 6 else kit.Odds({n: 1}))) == exact(icepool.d6.reroll([6], depth=1))
    assert (d6.mean(), d6.chance(lambda n: n > 4)) == (Fraction(7, 2), Fraction(1, 3))


@pytest.mark.parametrize(("tries", "chance"), [(0, 0), (1, Fraction(1, 3)), (3, Fraction(19, 27))])
def test_retrying(tries, chance):
    assert kit.Odds({None: 2, "hit": 1}).retried(tries, "miss").get("hit", 0) == chance
    assert kit.Odds({None: 1}).retried(tries, "miss") == {"miss": 1}


@pytest.mark.parametrize("weights", [{}, {1: 0}, {1: -1, 2: 2}, {1: 0.5}])
def test_weights_are_exact_and_positive(weights):
    with pytest.raises(kit.Illegal, match="Weights"):
        kit.Odds(weights)


def test_an_endless_rule_is_refused():
    def until_a_six(dice):
        while not dice.roll("", "", at_least(6)):
            pass

    with pytest.raises(kit.Illegal, match="too many ways"):
        kit.Odds.of(until_a_six)
