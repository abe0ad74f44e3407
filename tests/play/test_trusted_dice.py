"""No roll can be typed in, or seen and taken back, without the log and the report showing it."""

import re
from pathlib import Path

import pytest

import kit
from kit.games import megablitz, memoir
from tests.hands import press, words


@pytest.fixture
def battle():
    """Every turn ends in a roll, or two."""
    return memoir.Battle(cycle="random", start="Dawn", rules=memoir.HouseRules(rolls_a_turn=2))


def reported(game, **options):
    kit.write_report(game, "report.html", **options)
    log = Path("report.html").read_text(encoding="utf-8").partition('id="log"')[2].partition("<script")[0]
    return re.sub(r"<[^>]+>", "", log)


def test_only_dice_that_were_typed_in_are_marked(battle):
    battle.do(memoir.EndTurn(), [1, 1, 1, 1, None, None, None, None])
    first, second = battle.log.dice[1].split("; ")
    assert (first.endswith("(typed in)"), second.endswith("(typed in)")) == (True, False)
    assert reported(battle).count("(typed in)") == 1


def test_a_roll_that_is_read_and_undone_stays_in_the_log_the_save_and_the_report(battle):
    peeked = battle.do(memoir.EndTurn())
    battle.undo()
    assert "Undone: 2 later rolls." in reported(battle)
    battle.do(memoir.SetTime("Midday"))
    kit.save(battle, "battle.json")
    for game in (battle, kit.load("battle.json")):
        assert [(each.position, each.throws) for each in game.undone] == [(0, peeked.throws)]
        assert game.log.undone[1].startswith(peeked.entry.line)
        assert f"Undone: {peeked.entry.line}" in reported(game)


def test_undoing_further_back_hides_nothing(battle):
    battle.do(memoir.SetTime("Morning"))
    peeked = battle.do(memoir.EndTurn())
    for time in ("Midday", "Sunset"):
        battle.goto(battle.position - 1 if time == "Midday" else 0)
        battle.do(memoir.SetTime(time))
    assert [(each.position, each.throws) for each in battle.undone] == [(0, peeked.throws)]


def test_looking_back_and_undoing_what_rolled_nothing_leave_no_mark(battle):
    battle.do(memoir.EndTurn())
    battle.undo()
    battle.redo()
    battle.do(memoir.SetTime("Midday"))
    battle.undo()
    battle.do(memoir.SetTime("Sunset"))
    assert "Undone" not in reported(battle)


def test_a_desk_logs_a_roll_that_is_cancelled_half_way(battle):
    desk = memoir.desk(battle)
    press(desk, "Real dice", "End turn: roll 4 dice", "Cancel")
    assert not battle.undone
    press(desk, "End turn: roll 4 dice", *["flag"] * 4, "Cancel", "Log")
    assert [throw.outcome for each in battle.undone for throw in each.throws] == ["flag, flag, flag, flag"]
    assert re.search(r"Undone: An action was called off\..*\(typed in\)", words(desk))
    press(desk, "Play", "End turn: roll 4 dice", *["flag"] * 8)
    assert (len(battle.undone), battle.position) == (1, 1)


def test_only_the_umpire_reads_what_was_undone_in_a_game_with_secrets():
    battle = megablitz.example()
    battle.do(megablitz.EndPhase())
    battle.call_off(memoir.Battle(cycle="night").do(memoir.EndTurn()).throws)
    told = {side: "Undone" in reported(battle, side=side) for side in ("umpire", "blue", None)}
    assert told == {"umpire": True, "blue": False, None: False}
