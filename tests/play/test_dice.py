from collections import Counter

import pytest
from scipy.stats import chisquare

import kit
from kit.maker import Die, at_least
from kit.play.dice import D6, Cup, NeedsRoll


def faces(cup, purpose="to hit", actor="A", count=12):
    cup.tally(purpose, actor, D6, count)
    return cup.throws()[-1].faces


def test_seeded_faces_do_not_depend_on_the_order_of_rolls():
    one, other = Cup(seed=7), Cup(seed=7)
    assert (faces(one), faces(one, actor="B")) == (faces(other, actor="B"), faces(other))[::-1]


def test_everything_in_the_key_changes_the_faces():
    again = Cup()
    rolls = [
        faces(again),
        faces(again),
        faces(Cup(seed=2)),
        faces(Cup(turn=2)),
        faces(Cup(), "save"),
        faces(Cup(), actor="B"),
    ]
    assert len(set(rolls)) == 6
    assert faces(Cup(earlier={(0, "A", "to hit"): 1})) == rolls[1]


def test_seeded_dice_are_fair():
    counts = Counter(face for seed in range(500) for face in faces(Cup(seed)))
    assert sorted(counts) == [1, 2, 3, 4, 5, 6]
    assert chisquare(list(counts.values())).pvalue > 0.01


def test_a_script_mixes_real_dice_with_seeded_ones():
    seeded, cup = faces(Cup(), count=3), Cup(script=[6, None, 1])
    assert faces(cup, count=3) == (6, seeded[1], 1)
    assert cup.throws()[0].real


def test_a_script_that_runs_out_says_which_roll_it_needs():
    with pytest.raises(NeedsRoll, match=r"2 dice for A: reserves \(5\+\)") as caught:
        Cup(script=[3]).tally("reserves", "A", at_least(5), 2)
    assert caught.value.roll.count == 2


@pytest.mark.parametrize("face", [7, 0, -1, 2.5, "3", True])
def test_a_face_must_be_one_of_the_dies(face):
    with pytest.raises(kit.Illegal, match="from 1 to 6"):
        Cup(script=[face]).roll("", "", D6)


def test_a_throw_shows_its_faces_what_was_needed_and_what_follows():
    cup = Cup(script=[2, 4])
    cup.roll("to chart", "A", at_least(3))
    cup.roll("table", "Oasis", Die(("dry", "dry", "salt", "salt", "salt", "fresh"), " (assumed)"))
    assert list(map(str, cup.throws())) == ["A, to chart [3+]: 2, failed", "Oasis, table [3-5 (assumed)]: 4, salt"]
