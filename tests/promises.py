"""The promises that every game keeps, whatever its players do."""

import json

import pytest
from hypothesis import Phase, given, settings
from hypothesis import strategies as st

import kit
from kit.draw.live import label_rows, layer_rows
from kit.files.saves import from_bytes, to_bytes


def promises_test(games, actions, *, steps=25, examples=20, odds_of=(), views=None):
    """A test that plays random games and checks every promise at every step.

    `games` is a strategy for games, and `actions(game)` one for the next action, legal or not. What
    comes of an action of a type in `odds_of` must be something that its odds foresaw. A game with secrets
    gives `views(state)`, which yields pairs that must be equal: a side's view of the state, and its view of one
    that differs only in others' secrets.
    """

    @settings(max_examples=examples, phases=[Phase.generate])  # shrinking a whole game takes minutes
    @given(games, st.data())
    def test(game, data):
        for _ in range(steps):
            action = data.draw(actions(game))
            foreseen = _foreseen(game, action) if isinstance(action, odds_of) else None
            if _played(game, action, override=data.draw(st.sampled_from([False] * 5 + [True]))):
                assert foreseen is None or foreseen.get(game.steps[-1].entry.line, 0) > 0
                _undo_restores(game, action)
            for one, other in views(game.state) if views else ():
                assert one == other
        _a_save_loads_equal(game)
        if hasattr(game, "scene"):
            _the_map_gets_every_mark(game.scene())

    return test


def _foreseen(game, action):
    """The odds of each line that a legal action may write in the log."""
    if game.objections(action):
        return None
    before = game.state
    return game.odds(action, lambda after: action.resolved(before).describe(before, after))


def _the_map_gets_every_mark(scene):
    rows = [row for layer in layer_rows(scene) for row in json.loads(layer)]
    assert len(rows) == len(scene.drawn)
    assert sorted(row["key"] for row in rows if "key" in row) == sorted(mark.key for mark in scene.marks if mark.key)
    assert all(label["text"].strip() for label in json.loads(label_rows(scene)))


def _played(game, action, override):
    """An action is refused just when it is objected to, and then changes nothing."""
    before, objections = game.record(), game.objections(action)
    if objections and (not override or any(objection.firm for objection in objections)):
        with pytest.raises(kit.Illegal):
            game.do(action, override=override)
        assert all(objection.rule and objection.message for objection in objections)
        assert game.state is before.state
        assert len(game.steps) == len(before.steps)
        return False
    step = game.do(action, override=override)
    assert len(step.overruled) == len(objections)
    assert step.entry.line
    return True


def _undo_restores(game, action):
    """And neither redoing nor doing it again re-rolls the dice."""
    after, step, before = game.state, game.steps[-1], game.state_at(game.position - 1)
    game.undo()
    assert game.state == before
    game.redo()
    assert game.state == after
    game.undo()
    assert game.do(action, override=True) == step
    assert game.state == after


def _a_save_loads_equal(game):
    """And steps back through the very same states."""
    loaded = from_bytes(to_bytes(game), "a save")
    assert loaded == game
    assert loaded.log.equals(game.log)
    for position in range(game.position):
        assert loaded.state_at(position) == game.state_at(position)
    loaded.check_replay()
