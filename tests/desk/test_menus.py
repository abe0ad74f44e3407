"""The first screens, and a desk with no map."""

from contextlib import closing

import pytest

import kit
from kit.games import memoir
from kit.maker import MaplessDesk
from tests.hands import listed, press, words

with closing(kit.app()) as first_screen:
    SCOREKEEPERS, DESKS = listed(first_screen).values()


@pytest.mark.parametrize("name", [*SCOREKEEPERS, *DESKS])
def test_every_entry_opens_its_desk_and_keeps_it(name):
    menu = kit.app()
    menu.contents.chosen = name
    _, desk = menu.children
    assert words(desk)
    assert isinstance(desk, MaplessDesk) == (name in SCOREKEEPERS)
    menu.contents.chosen = ""
    assert len(menu.children) == 1
    menu.contents.chosen = name
    assert menu.children[1] is desk
    menu.close()


def test_a_planned_map_shows_only_on_its_own_tab():
    class Planned(type(memoir.desk(memoir.scorekeeper()))):
        def planned_map(self):
            return self.game.scene()

    desk = Planned()
    assert desk.map not in desk.children
    press(desk, "Map")
    assert desk.map in desk.children
    assert desk.map.scene.marks
    press(desk, "Play")
    assert desk.map not in desk.children
