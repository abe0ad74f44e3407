"""A save outlives the rules that it was played by."""

import json
import shutil
from contextlib import suppress
from dataclasses import replace
from functools import cache
from pathlib import Path

import pytest

import kit
from kit.games import megablitz
from kit.games.flames_of_war import chart, design

KEPT = Path(__file__).parents[1] / "saves"
OLD_GAMES = [path for path in sorted(KEPT.glob("*-1*.json")) if not path.name.startswith("table")]


FIRST_DIFFERENCE = {"flames_of_war.chart-1-long": 63}
"""Its first assault, which lasted one round when it was saved."""


def states(game):
    return [game.state_at(position) for position in range(len(game.steps) + 1)]


def reachable(game):
    """Every state that Undo and Redo come to."""
    game = game.from_record(game.record())
    with suppress(kit.Illegal):
        while True:
            game.redo()
    return game.history()


def break_the_rules(game, monkeypatch):
    def broken(*_):
        raise AssertionError("A rule was run.")

    for action in game.actions:
        for method in ("resolved", "objections", "apply", "describe"):
            monkeypatch.setattr(action, method, broken)


@pytest.fixture(scope="module", params=OLD_GAMES, ids=lambda path: path.stem)
def old_game(request, tmp_path_factory):
    """A format 1 save, a copy of it, and the game in the copy, which is shared as it takes long to replay."""
    copy = Path(shutil.copy(request.param, tmp_path_factory.mktemp("old")))
    return request.param, copy, kit.load(copy)


def test_a_format_1_save_opens_whole_and_is_left_as_it_was(old_game):
    path, copy, game = old_game
    saved = json.loads(path.read_bytes())
    assert (game.position, game.seed) == (saved["position"], saved["seed"])
    assert [tuple(step.entry) for step in game.steps] == [(step["when"], step["what"]) for step in saved["steps"]]
    assert [step.faces for step in game.steps] == [
        [face for throw in step["dice"] for face in throw["faces"]] for step in saved["steps"]
    ]
    moments = {position: state.moment for position, state in reachable(game).items() if position < len(game.steps)}
    assert moments == {position: saved["steps"][position]["when"] for position in moments}
    lost = range(FIRST_DIFFERENCE.get(path.stem, game.position), game.position)
    assert list(moments) == [position for position in range(len(game.steps)) if position not in lost]
    assert copy.read_bytes() == path.read_bytes()


def test_stepping_the_log_and_the_report_run_no_rule(old_game, monkeypatch):
    path, _, game = old_game
    kit.save(game, "new.json")
    expected, log = reachable(game), game.log
    break_the_rules(game, monkeypatch)
    again = kit.load("new.json")
    assert reachable(again) == expected
    assert again.log.equals(log)
    again.goto(min(again.position, 12))
    kit.write_report(again, "report.html")
    assert 'id="warning"' not in Path("report.html").read_text(encoding="utf-8")
    # A design's steps hold each outline that is drawn, where format 1 only named it.
    assert Path("new.json").stat().st_size < (5 if "design" in game.kind else 3) * path.stat().st_size


def test_sliding_a_piece_saves_the_slide_and_not_the_outline():
    plan = design.example()
    for by in [(0.3, 0.1), (1 / 3, -0.7), (-0.25, 2)]:
        plan.do(design.Shift("Wadi Zemla", by))
    assert plan.steps[-1].change["placed.1.piece.shape.+"][:2] == pytest.approx([-0.25, 2])
    kit.save(plan, "plan.json")
    assert states(kit.load("plan.json")) == states(plan)


@cache
def raid():
    return chart.autoplay(turn_cap=2)


def first_move(game):
    return next(number for number, step in enumerate(game.steps, 1) if isinstance(step.action, chart.Move))


def correct_a_rule(monkeypatch):
    """Nobody moves any more."""
    monkeypatch.setattr(chart.Move, "apply", lambda self, state, dice: state)


def test_the_replay_check_names_the_first_step_that_differs(monkeypatch):
    kit.save(raid(), "raid.json")
    game = kit.load("raid.json")
    game.check_replay()
    correct_a_rule(monkeypatch)
    with pytest.raises(kit.Illegal, match=f"Step {first_move(game)} differs under today's rules"):
        game.check_replay()


def test_the_replay_check_notices_a_step_that_is_now_refused(monkeypatch):
    game = raid()
    monkeypatch.setattr(chart.Move, "objections", lambda self, state: [kit.Objection("Mud", "It is too wet.")])
    with pytest.raises(kit.Illegal, match=f"Step {first_move(game)} differs .* Mud: It is too wet"):
        game.check_replay()


def test_a_format_1_save_from_before_a_correction_keeps_all_that_it_can(monkeypatch):
    path = KEPT / "flames_of_war.chart-1.json"
    true = kit.load(path)
    expected, moved, end = states(true), first_move(true), true.position
    correct_a_rule(monkeypatch)
    kit.save(kit.load(path), "new.json")
    for game in (kit.load(path), kit.load("new.json")):
        assert game.log.equals(true.log)
        assert game.history() == {position: expected[position] for position in [*range(moved), end]}
        with pytest.raises(kit.Illegal, match=f"doesn't tell how it stood at step {moved}"):
            game.goto(moved)
        with pytest.raises(kit.Illegal, match=f"Step {moved} differs"):
            game.check_replay()
        game.undo()
        assert game.position == moved - 1
        kit.save(game, "undone.json")
        game = kit.load("undone.json")
        game.redo()
        assert game.state == true.state
        kit.write_report(game, "report.html")
        page = Path("report.html").read_text(encoding="utf-8")
        assert f"stand still from step {moved} to step {end - 1}" in page
        assert f'data-step="{end - 1}"' in page


@pytest.mark.parametrize("change", [{"turn": "soon"}, {"nonsense": 1}, {"stands.999.at": [1, 1]}, {"turn.1": 2}])
def test_a_damaged_change_is_named_and_the_game_goes_on(change):
    kit.save(raid(), "raid.json")
    saved = json.loads(Path("raid.json").read_bytes())
    saved["steps"][20]["change"] = change
    Path("raid.json").write_text(json.dumps(saved))
    game = kit.load("raid.json")
    with pytest.raises(kit.Illegal, match="damaged at step 21"):
        game.undo()
    assert game.state == raid().state
    assert game.state_at(20) == raid().state_at(20)


def test_one_sides_save_steps_through_what_it_knew_and_can_not_be_played():
    battle = kit.load(KEPT / "megablitz-1.json")
    kit.save(battle, "blue.json", side="blue")
    blues = kit.load("blue.json")
    assert blues.view("blue") == battle.view("blue")
    knew = [battle.from_record(replace(battle.record(), state=state)).view("blue").state for state in states(battle)]
    assert all(state in knew for state in states(blues))
    assert blues.position > 10
    for viewer in ("red", "umpire"):
        with pytest.raises(kit.Illegal, match="holds only the blue view"):
            blues.view(viewer)
    with pytest.raises(kit.Illegal, match="one side's save"):
        blues.do(megablitz.EndPhase(), override=True)
    for game, name in ((battle, "whole.html"), (blues, "blue.html")):
        kit.write_report(game, name, side="blue")
    assert Path("blue.html").read_bytes() == Path("whole.html").read_bytes()
