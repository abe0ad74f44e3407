"""Two players with one laptop and no umpire, from mustering to a surrender."""

import json
from pathlib import Path

import pytest

import kit
from kit.games import megablitz as mb
from tests.games.megablitz.field import clash, depot, stand
from tests.games.megablitz.players import TERRAIN
from tests.games.megablitz.test_megablitz_secrets import anonymous, living, wiretap
from tests.hands import enter, find, gesture, press, upload, words
from tests.outside import to_bytes

BLUE = [
    *(stand("Guards", (9, 5), sp=6), stand("Hussars", (10, 8), "recce", 2, "wheels"), stand("Chief", (9, 4), "hq", 1)),
    *(depot("Carts", (6, 5)), stand("Medics", (7, 6), "medical"), stand("Paras")),
    *(stand("Dakota", role="transport aircraft"), stand("Wellington", role="level bomber")),
]
ENDINGS = {"place new orders": "Reveal the orders", "movement": "Make the moves"}


def reds(sp, log, role):
    """Red's troops, with any secrets that the game never brings into the open."""
    return [
        *(stand("Levy", (11, 5), sp=9), stand("Marshal", (11, 9), "hq", 1), stand("Uhlans", (12, 8), "recce")),
        *(
            stand("Sappers", (12.6, 4), "engineer", sp),
            stand("Tail", (10, 16), role, sp),
            stand("Hawk", role="fighter"),
        ),
        depot("Waggons", (12, 12), log=log),
    ]


def whole_game(red):
    """The game, and after each touch who had the laptop and the state of every widget in the page."""
    formations = [mb.Formation("Lions", "blue", BLUE), mb.Formation("Wolves", "red", red)]
    rules = mb.HouseRules(ground_scale=1, daylight=(1, 1, 1, 1))
    game, shown = mb.Battle(kit.Table(60, 40, "cm", TERRAIN), formations, rules=rules), []

    def touch(*touches):
        for each in touches:
            if isinstance(each, str):
                press(desk, each)
            elif isinstance(each, dict):
                gesture(desk, **each)
            else:
                enter(desk, *each)
            assert not desk.tray.objections
            shown.append((desk.viewer, anonymous(living(sent))))

    def seat(side, *touches):
        touch(f"I am {side}", *touches, "Log", "Staff", "Stands", "Play", "Done: draw the curtain")

    def click(*at):
        return {"type": "click", "at": at}

    def drop(key, *by):
        return {"type": "drop", "key": key, "by": by}

    with wiretap() as sent:
        desk = mb.desk(game)
        desk.real_dice = True  # as if left on by an umpire
        touch("We have no umpire")
        seat("Blue", drop("Guards", -1, 0), "Edit", "Add a stand", "Sheet")
        seat("Red", drop("Tail", 1, 0))
        touch("Start the battle")
        seat("Blue", "Attack")
        seat("Red", ("For", "Sappers"), ("Job", "blow a bridge"), "Choose the site", click(13.5, 4.6))
        touch("Reveal the orders")
        seat("Blue", drop("Guards", 3, 0))
        touch("Make the moves")
        seat("Blue", ("For", "Paras"), "Choose the place", click(8, 12), "Choose the place", click(11, 10))
        touch("End the phase")
        seat("Red", "Hawk against Blue air 2 (level bombing)")
        touch("End the phase")
        seat("Blue")
        seat("Red", ("Blue air 2", 1), "Enter the air combat")
        touch("End the phase")
        seat("Red")
        seat("Blue", "Land on the marker")
        touch("End the phase")
        seat("Red")
        seat("Blue", ("Target", "Red 2"), ("SP lost", 1), "Enter the strike", "Fight it")
        touch("End the phase")
        seat("Red", "It is finished")
        touch("End the phase")
        seat("Blue", "Resupply")
        seat("Red")
        touch("End the night")
        seat("Blue", "+1")
        touch("End the phase")
        seat("Red")
        touch("Roll for recce")
        while game.state.phase != "replace lost hq":
            touch("End the phase")
        seat("Red", "Replace Marshal", click(12, 11))
        touch("End the phase")
        while not game.state.phase.overnight:
            touch(ENDINGS.get(game.state.phase, "End the phase"))
        touch("Starved stands with no way back surrender", "End the night")
        desk.close()
    return game, shown


def test_neither_player_is_shown_the_others_secrets_in_a_whole_game():
    red = reds(2, 0, "medical")
    game, shown = whole_game(red)
    names = {"blue": ["Lions", *(each.name for each in BLUE)], "red": ["Wolves", *(each.name for each in red)]}
    for side, secrets in names.items():
        for name in secrets:
            assert {viewer for viewer, page in shown if name in page} == {side}, name
    assert game.state.day == 3
    assert game.state.stand("Levy").fate == "surrendered"

    # With other strengths and no shortage for Red, nothing changes for Blue or behind the curtain.
    other, second = whole_game(reds(7, 9, "repair"))
    assert game.position != other.position  # the nights paused differently
    assert [each for each in shown if each[0] == "red"] != [each for each in second if each[0] == "red"]
    # The last touch brings a surrender, which anyone can see.
    assert [each for each in shown[:-1] if each[0] != "red"] == [each for each in second[:-1] if each[0] != "red"]


def test_each_side_musters_only_its_own_troops_and_a_save_opens_behind_the_curtain():
    desk, header = mb.desk(), "side,formation,stand,role,sp,x,y\n"
    press(desk, "We have no umpire", "I am Blue", "Edit", "Sheet")
    assert find(desk, "Download").options == ("blue",)
    upload(desk, "Upload a sheet", "red.csv", (header + "red,Wolves,Levy,combat,2,9,5").encode())
    assert "it lists the enemy's stands" in words(desk)
    upload(desk, "Upload a sheet", "blue.csv", (header + "blue,Lions,Guards,combat,2,9,5").encode())
    press(desk, "Curtain")
    assert [each.name for each in desk.game.state.stands if each.side == "blue"] == ["Guards"]
    with pytest.raises(LookupError):
        find(desk, "I am the umpire")

    for opener, label in (["We have no umpire"], "Upload a game or table"), (["I am the umpire", "File"], "Upload"):
        later = mb.desk(mb.example(seed=len(label)))
        press(later, *opener)
        upload(later, label, "ours.json", find(desk, "Download the game").give()[1])
        assert to_bytes(later.game) == to_bytes(desk.game)
        assert "The curtain is drawn" in words(later)
        press(later, "We have no umpire", "I am the umpire")
        assert "Guards" in later.map.layer_3


def test_neither_the_notebook_nor_its_desk_as_it_opens_names_a_stand_of_the_desks_battle():
    desk = mb.desk()
    notebook = Path(__file__).parents[3] / "notebooks/megablitz.ipynb"
    shown = json.dumps(json.loads(notebook.read_bytes())["cells"]) + words(desk) + desk.map.layer_3 + desk.map.labels
    assert [name for name in (*desk.game.state.named, *desk.game.state.formations) if name in shown] == []


def test_the_curtain_tells_of_an_unfought_combat_and_brings_back_a_game_that_an_upload_replaced():
    game = clash(umpire=False)
    game.skip_to("combat")
    desk, ours = mb.desk(game), game.record()
    assert "still to be settled" in words(desk)
    upload(desk, "Upload a game or table", "other.json", to_bytes(mb.example()))
    press(desk, "Previous game")
    assert game.record() == ours
    press(desk, "I am Blue", "Fight it", "Curtain")
    assert "still to be settled" not in words(desk)
    assert find(desk, "I am Red").button_style == "primary"
    upload(desk, "Upload a game or table", "red.json", to_bytes(game.known_to("red")))
    assert "Red's view" in words(desk)
