"""Two forces may use the same names, and a rating stays with the troops that it was given to."""

from dataclasses import replace

import pytest

import kit
from kit.games.flames_of_war import Force, Platoon, Team, chart, fort

HQ = Platoon("HQ", [Team("Jeep", "jeep")] * 2, 100)
FORCES = Force("LRDG", [HQ], "raiding"), Force("Sahariana", [replace(HQ, name="hq")], "garrison")


def test_each_side_may_have_an_hq():
    raid = chart.Raid(chart.example().state.table, FORCES)
    raid.set_up()
    assert raid.state.forces == FORCES
    assert list(raid.teams.index) == ["HQ (LRDG) 1", "HQ (LRDG) 2", "hq (Sahariana) 1", "hq (Sahariana) 2"]
    assert raid.do(chart.Move("HQ", "Caravan Track")).entry.line.startswith("HQ (LRDG) moves")
    with pytest.raises(kit.Illegal, match=r"Both sides have 'HQ 1'. Say 'HQ \(LRDG\) 1' or"):
        raid.do(chart.Casualty("HQ 1"))
    assert chart.autoplay(raid=raid).state.over


def test_in_a_siege_one_hq_fires_on_the_other():
    rifles = Platoon("HQ", [Team("Rifles", "infantry")])
    siege = fort.Siege(kit.Table(30, 30), (Force("Blue", [rifles]), Force("Blue", [rifles])))
    siege.set_up()
    siege.do(fort.EndStep())
    assert siege.do(fort.Shoot("HQ", "HQ")).entry.line.startswith("HQ (player 1) fires at HQ (player 2)")


def test_another_force_does_not_inherit_the_ratings_by_position():
    siege = fort.example()
    column = siege.state.forces[0]
    trucks = [Platoon(f"Trucks {letter}", [Team("Truck", "wheeled", weapon="unarmed")]) for letter in "ABCD"]
    siege.do(fort.Muster("attacker", Force("Convoy", [column.platoons[2], *trucks])))
    assert siege.state.specialists == (("Sappers", "pioneers"),)
    siege.undo()
    *others, howitzer = column.platoons
    siege.do(fort.Muster("attacker", replace(column, platoons=(*others, replace(howitzer, name="Legion")))))
    assert ("Legion (Desert Column)", "bunker buster") in siege.state.specialists
