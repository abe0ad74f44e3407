"""Two battles that differ only in Red's secrets look the same to Blue, down to the messages sent to the browser."""

import json
import re
from contextlib import contextmanager
from dataclasses import replace
from unittest.mock import patch

import comm
import ipywidgets
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import kit
from kit.games import megablitz as mb
from tests.games.megablitz.field import battle, depot, stand
from tests.games.megablitz.players import any_action, disguised, skirmish
from tests.hands import find, gesture, press, widgets, words
from tests.outside import from_bytes, starting_at


@contextmanager
def wiretap():
    """Every message that a widget sends."""
    sent = []

    def publish(self, kind, data=None, metadata=None, buffers=None, **keys):
        sent.append((self.comm_id, kind, data, [bytes(each) for each in buffers or ()]))

    with patch.object(comm.DummyComm, "publish_msg", publish):
        yield sent


def anonymous(messages):
    """The messages as text, with the widgets' random ids numbered as they appear."""
    ids = {}
    text = json.dumps(messages, default=repr, separators=(",\n", ": "))
    return re.sub(
        r"\b(?<!\.)[0-9a-f]{32}\b|(?<=IPY_MODEL_)\w+", lambda found: str(ids.setdefault(found[0], len(ids))), text
    )


def living(sent):
    """The state of each widget that is still open, which a reloaded page would be sent."""
    alive = ipywidgets.widgets.widget._instances
    return [alive[key].get_state() for key in dict.fromkeys(message[0] for message in sent) if key in alive]


def blues_session(game, orders):
    """All that reaches the browser while Blue has the laptop, which Red and the umpire have had before."""
    with wiretap() as sent:
        desk = mb.desk(game, view="umpire")
        press(desk, "Staff", "Stands", "Log", "File", "Curtain", "I am Red", "Staff", "Stands", "Curtain")
        left_behind, start = living(sent), len(sent)
        press(desk, "I am Blue")
        for key in ("A", "Red 1", "Ours"):
            gesture(desk, "click", key=key, at=(9, 9))
        gesture(desk, "undo")
        gesture(desk, "drop", key="Scouts", by=(-1, 1), at=(9, 8))
        for order in orders:
            desk.attempt(lambda order=order: desk.do(order))
        press(desk, "Staff", "Stands", "Reports", "Phases", "Log", "Rules", "Play")
        traffic = sent[start:]
        desk.close()
    return anonymous(left_behind), anonymous(traffic)


def answers(view, actions):
    """Everything that Python tells a side."""
    tables = [view.stands, view.supply, view.forecast, view.contacts, view.reports, view.log]
    if view.state.stand("Scouts").on_table:
        tables += [view.recce_odds("Scouts", marker) for marker in view.contacts.index]
    odds = [view.combat_odds(fight) for fight in view.combats]
    return [table.to_csv() for table in tables], odds, view.warnings(), [view.objections(action) for action in actions]


@settings(max_examples=6)
@given(st.integers(1, 99), st.data())
def test_reds_secrets_change_nothing_that_blue_gets(seed, data):
    game = skirmish(seed)
    game.do(mb.PlaceOrder("Ours", "mobile"))
    game.skip_to(
        data.draw(
            st.sampled_from(["movement", "air missions", "combat", "resupply", "announce recce", "place new orders"])
        )
    )
    for _ in range(4):
        if not game.objections(action := data.draw(any_action(game))):
            game.do(action)
    # The twin has another seed and another history, too.
    hidden = disguised(game.state, seed)
    twin = starting_at(mb.Battle, hidden, seed + 1)
    tries = [data.draw(any_action(game)) for _ in range(3)]
    assert game.view("red") != twin.view("red")
    assert game.view("blue") == twin.view("blue")
    assert answers(game.view("blue"), tries) == answers(twin.view("blue"), tries)
    ours, theirs = blues_session(game, tries), blues_session(twin, tries)
    assert "Scouts" in ours[1]
    assert "Secret " not in "".join(theirs)
    assert ours == theirs


def test_the_wiretap_would_catch_a_leak():
    def leaky(desk, form):
        form.say(str(len(desk.game.steps)))

    game, twin = skirmish(), skirmish()
    twin.do(mb.PlaceOrder("B", "retreat"))
    with patch("kit.games.megablitz.desks.battle_desk.BattleDesk.fill_latest", leaky):
        assert blues_session(game, []) != blues_session(twin, [])


def test_a_day_and_a_night_stay_alike_until_recce_reveals_something():
    def play(red, orders, misses):
        blue = [stand("A", (9, 5), sp=4), stand("Scouts", (10, 7), "recce"), depot("Dump", (5, 5))]
        game, seen = battle(blue, red, daylight=(1, 1, 1, 1)), []
        steps = [
            *([mb.PlaceOrder(red[0].name, order)] for order in orders),
            *([mb.PlaceOrder("A", "attack")], [mb.EndPhase()], [mb.Move("A", (11, 5))], [mb.EndPhase()]),
            [mb.Fight("A", "Red 1"), [6, 6, 1, 1] + [1] * misses],
        ]
        for step in steps:
            game.do(*step)
            seen.append(game.view("blue"))
        while game.state.phase != "announce recce":
            game.do(mb.EndPhase())
            seen.append(game.view("blue"))
        game.do(mb.Recce("Scouts", "Red 1", aggressiveness=1))
        seen.append(game.view("blue"))
        report = game.view("blue").situation_report()
        game.do(mb.EndPhase())
        game.do(mb.EndPhase(), dice=[6])
        return [view for number, view in enumerate(seen) if view != seen[number - 1]], report, game.view("blue")

    one = play(
        [stand("Guards", (11, 5), sp=9), depot("Train", (15, 5)), stand("Doctors", (15, 6), "medical")], ["static"], 9
    )
    levies = [stand("Levy", (11, 5), "engineer", 3), stand("Cars", (15, 6), "recce"), stand("Staff", (15, 5), "hq")]
    other = play(levies, ["retreat", "static"], 3)
    assert one[:2] == other[:2]
    assert one[2] != other[2]


def test_markers_tell_only_where_stands_began():
    troops = [stand("Chief", (9, 5), "hq"), stand("A", (3, 5)), stand("C", (6, 5))]
    assert battle(troops).view("red") == battle(troops[::-1]).view("red")


def test_nobody_sees_the_enemy_during_the_set_up():
    assert mb.example().view("blue").contacts.empty
    assert {each.side for each in mb.example().view("red").state.stands} == {"red"}


def test_a_games_picture_is_the_onlookers():
    game = skirmish()
    assert not any(
        each.name in (mark.key, mark.tip[: len(each.name) + 2])
        for mark in game.scene().marks
        for each in game.state.stands
    )
    hidden = disguised(game.state, 1)
    assert game._repr_png_() == mb.Battle.from_record(replace(game.record(), state=hidden))._repr_png_()


def test_a_side_can_neither_name_nor_command_the_enemy():
    view = skirmish().view("blue")
    assert "no stand or formation called 'Sappers'" in view.objections(mb.PlaceOrder("Sappers", "retreat"))[0].message
    assert view.objections(mb.PlaceOrder("Red 1", "retreat"))[0].rule == "Command"
    assert view.objections(mb.EndPhase())[0].rule == view.objections(mb.AmendRules({"contact": 2}))[0].rule == "Command"
    with pytest.raises(kit.Illegal, match="not yours"):
        view.reach("Red 1")


def test_a_side_has_no_history_files_or_overruling():
    game = skirmish()
    game.do(mb.PlaceOrder("B", "retreat"))
    desk = mb.desk(game)
    assert "The curtain is drawn" in words(desk)
    press(desk, "I am Blue")
    gesture(desk, "undo")
    assert "Only the umpire" in words(desk)
    desk.attempt(lambda: desk.do(mb.PlaceOrder("Dump", "attack")))
    assert "Only combat stands" in words(desk)
    assert game.position == 2
    assert not any(isinstance(each, ipywidgets.IntSlider) for each in widgets(desk))
    for label in ("Undo", "File", "Edit", "Real dice", "Umpire: allow it"):
        with pytest.raises(LookupError):
            find(desk, label)


def test_a_secret_deed_elsewhere_sends_a_sides_desk_nothing():
    game = skirmish()
    desk = mb.desk(game, view="blue")
    with wiretap() as sent:
        game.do(mb.PlaceOrder("B", "retreat"))
        assert sent == []
        game.do(mb.EndPhase())
    assert sent
    assert "Turn 1" in words(desk)


def test_an_autosave_resumes_behind_the_curtain_and_counts_no_steps():
    first = mb.desk()
    press(first, "I am the umpire", "Start the battle", "Mobile")
    first.close()
    again = mb.desk()
    assert again.game.position == 2
    assert "The curtain is drawn" in words(again)
    assert "Carrying on from the autosave." in words(again)
    assert "Brigade" not in words(again) + again.map.layer_3


def test_the_page_is_sent_the_whole_game_only_while_the_umpire_has_it():
    def copies(*labels):
        with wiretap() as sent:
            press(desk, *labels)
            desk._autosave.flush()
        return [from_bytes(buffers[0]).position for *_, buffers in sent if buffers]

    desk = mb.desk(mb.example(), view="umpire")
    desk.safety_copy.hear_hello({})
    assert copies("Start the battle", "Curtain") == [1]
    assert copies("I am Red", "Retreat", "Curtain", "I am Blue", "Mobile") == []
    with wiretap() as reloaded:
        desk.safety_copy.hear_hello({})
    assert [buffers for *_, buffers in reloaded] == [[]]
    assert copies("Curtain", "I am the umpire") == [3]
    desk.close()
