"""The siege desk, worked as a player would."""

import pytest
import shapely

import kit
from kit.games.flames_of_war import Force, Platoon, Team, fort
from tests.hands import enter, find, gesture, key_of, press, upload, widgets, words
from tests.outside import to_bytes


def legend(desk):
    return {role.name for role in desk.map.scene.legend}


def drag(desk, name, to):
    x, y = desk.game.state.stand(name).at
    gesture(desk, "pick", key=name)
    gesture(desk, "drop", key=name, by=(to[0] - x, to[1] - y), at=to)


def button(desk, start):
    (label,) = [each.description for each in widgets(desk) if getattr(each, "description", "").startswith(start)]
    return label


def before(action):
    """A desk on the example siege, just before an action."""
    game = fort.example_siege()
    game.goto([step.action for step in game.steps].index(action))
    return fort.desk(game)


def test_from_a_bare_site_to_a_garrison():
    desk = fort.desk()
    gesture(desk, "click", at=(14, 21))
    assert "has a clear space" in words(desk)
    gesture(desk, "click", at=(38, 30))
    gesture(desk, "drop", key=key_of(desk, "The fort's square"), by=(0, -2), at=(38, 28))
    press(desk, "Use this site", "south", "Rear", "Place the fort")
    assert desk.game.state.plan.breaches[0].centroid.coords[0] == pytest.approx((38, 34))
    gesture(desk, "click", at=(60, 44))
    gesture(desk, "drop", key=key_of(desk, "Objective"), by=(-12, -14), at=(48, 30))
    assert "further than 4" in words(desk)
    gesture(desk, "delete", key=key_of(desk, "Objective"))
    press(desk, "On to deployment")
    drag(desk, "Legion 1", (32, 28))
    assert "West wall, battlements" in words(desk)
    press(desk, "Go down to the ports")
    assert "at a rifle port" in words(desk)
    drag(desk, "Field Gun", (44, 28))
    assert "East wall, ground level, at a gun port" in words(desk)
    drag(desk, "Machine Guns 1", (32, 30))
    assert "Only infantry may occupy the battlements" in words(desk)
    gesture(desk, "click", at=(5, 5))
    press(desk, "Fields of fire", "Begin the siege")
    assert {"field of fire", "dead ground"} <= legend(desk)
    assert desk.game.state.turn == 1
    assert not find(desk, "Single teams").value
    gesture(desk, "click", key="Sappers")
    press(desk, "End turn")
    assert "Sappers" not in words(desk)


def test_a_crowded_table_offers_ranked_sites_with_arrows():
    desk = fort.desk()
    press(desk, "File")
    upload(desk, "Upload", "mine.json", to_bytes(fort.example(crowded=True).state.table))
    assert "No space is clear" in words(desk)
    press(desk, button(desk, "Site 2: "))
    (slide,) = fort.best_sites(desk.game.state.table)[1].slides
    assert f'{slide.distance:.1f}"' in [mark.label for mark in desk.map.scene.marks]
    press(desk, "Slide the terrain out")
    assert desk.game.state.table[slide.piece] != fort.example(crowded=True).state.table[slide.piece]


def test_the_desk_says_when_the_fort_fits_nowhere():
    desk = fort.desk(kit.Table(20, 20, pieces=[kit.Piece("Wood", "wood", shapely.box(2, 2, 12, 12))]))
    press(desk, "Set up all for me")
    assert "fits nowhere" in words(desk)
    assert not desk.game.steps


def test_forces_are_edited_and_rated():
    desk = fort.desk()
    press(desk, "Forces", "Edit platoons", "Pioneers")
    enter(desk, "Name", "Goums")
    assert desk.game.state.forces[0].platoons[0].name == "Goums"
    assert {what for who, what in desk.game.state.specialists if who == "Goums"} == {"mountaineers", "pioneers"}


def test_scaling_and_pulling_up_at_the_door():
    desk = before(fort.ScaleWall("Sappers 1"))
    gesture(desk, "pick", key="Sappers 1")
    press(desk, "Scale the wall, 50%")
    drag(desk, "Highlanders 3", (39.5, 18))
    assert "south wall" in words(desk)


def test_shooting_and_the_door():
    desk = before(fort.Shoot("Howitzer", "Machine Guns 1"))
    for key in ("Howitzer", "Machine Guns 1"):
        gesture(desk, "click", key=key)
    assert "Concealed and in Bulletproof Cover. 2.0 hits on average" in words(desk)  # two dice at 4+, on two teams
    press(desk, "Shoot at the door, 50%", "Undo", "Fire at Machine Guns")
    assert desk.game.state.stand("Howitzer").progress.fired


def test_an_assault():
    desk = before(fort.BreakDoor("Sappers 2"))
    gesture(desk, "click", key="Sappers 2")
    press(desk, "Break down the door, 75%")
    for key in ("Stormers 1", "Legion 3"):
        gesture(desk, "click", key=key)
    press(desk, "Assault Legion", "Strike")
    press(desk, button(desk, "Break off through"))
    assert "Legion breaks off" in words(desk)


def test_the_example_siege_can_be_stepped_through():
    desk = fort.desk()
    press(desk, "Watch an example")
    for _ in desk.game.steps:
        press(desk, "Redo")
    assert "Desert Column wins" in words(desk)


def test_an_assault_shows_its_platoons_odds_when_one_team_is_picked():
    game = fort.example_siege()
    game.goto(next(n for n, step in enumerate(game.steps) if isinstance(step.action, fort.Assault)))
    assault = game.steps[game.position].action
    game.do(fort.AmendRules({"hits_to_pin": 1}))
    desk = fort.desk(game)
    gesture(desk, "click", key=game.state.members(assault.platoon)[0].name)
    stopped = game.odds(assault, lambda after: after.command(assault.platoon).pinned)[True]
    assert stopped > 0
    assert f"stopped before it strikes a blow: {float(stopped):.0%}." in words(desk)


def test_by_default_the_door_opens_on_bare_table_and_the_garrison_looks_at_it():
    hut = kit.Piece("Hut", "building", shapely.box(62, 31, 68, 34))
    rifles = Force("Rifles", (Platoon("Rifles", (Team("Rifle", "infantry"),) * 9),))
    siege = fort.Siege(kit.Table(72, 48, pieces=[hut]), (fort.example().state.forces[0], rifles))
    for action in fort.AttackFrom("south"), fort.MarkOut((65, 24)), fort.ClearSite():
        siege.do(action)
    assert siege.suggestion().resolved(siege.state).door == "west"  # east is the table's edge, and north the hut
    press(fort.desk(siege), "Place the fort", "On to deployment")
    assert siege.state.plan.threshold.outwards == pytest.approx(180)
    manned = {siege.state.post(stand).section.name for stand in siege.state.members("Rifles")}
    assert manned == {"south wall", "west wall", "north wall"}


def test_a_garrison_of_vehicles_is_told_that_it_cannot_man_the_walls():
    desk = fort.desk()
    press(desk, "Forces", "defender")
    assert "has none" not in words(desk)
    upload(desk, "Upload a force", "cars.csv", b"platoon,mobility\nCars,jeep")
    assert "can man the walls, and this force has none" in words(desk)
