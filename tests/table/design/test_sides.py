"""Whose a deployment area is."""

from pathlib import Path

import pytest
import shapely

import kit
from kit.games import flames_of_war
from kit.games.flames_of_war import design
from tests.hands import enter, find, gesture

TABLE = kit.Table(72, 48, pieces=[kit.Piece("North", "deployment area", shapely.box(0, 36, 72, 48))])


def test_the_desk_gives_an_area_to_the_attacker_and_a_new_name_keeps_it_there():
    desk = flames_of_war.designer(TABLE)
    gesture(desk, "pick", key=next(mark.key for mark in desk.map.scene.marks if mark.label == "North"))
    assert find(desk, "Side").value == "defender"
    enter(desk, "Side", "attacker")
    enter(desk, "Name", "Ridge")
    assert desk.game.table["Ridge"].side == "attacker"
    assert "Ridge (attacker's)" in [mark.label for mark in desk.map.scene.marks]


def test_terrain_has_no_side():
    plan = design.Design(TABLE)
    plan.do(design.Place("hill", (20, 20)))
    with pytest.raises(kit.Illegal, match="Hill is not a deployment area"):
        plan.do(design.SetSide("Hill", "attacker"))


def test_an_old_design_whose_area_changed_sides_by_its_name_steps_through():
    plan = kit.load(Path(__file__).with_name("renamed-area-1.json"))
    sides = [next(iter(plan.state_at(step).table)).side for step in range(4)]
    assert sides == ["defender", "attacker", "attacker", "defender"]
