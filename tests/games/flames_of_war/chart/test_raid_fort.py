"""The fort's rules in a raid. It stands from (23, 17) to (37, 31), with its door to the south."""

from fractions import Fraction

import kit
from kit.games.flames_of_war import Force, Platoon, chart, fort
from tests.games.flames_of_war.raids import JEEP, RIFLES, causes, raid_with
from tests.hands import gesture, press

FORT = fort.fort_piece((30, 24), 270)
FOOT = 17 - 16 / 25.4  # where a rifle team stands against the south wall


def manned(raiders, level="battlements", phase="movement step", **facts):
    """The raiders' second turn, with a garrison of one on the south wall and another on the floor."""
    raid = raid_with({"A": raiders, "Y": (RIFLES, (30, 27)), "Z": (RIFLES, (27, 21))}, FORT, **facts)
    raid.do(chart.EndTurn())
    raid.do(chart.Move("Z", "south wall", level=level, near=(27, 17)))
    raid.do(chart.EndTurn())
    while raid.state.phase != phase:
        raid.do(chart.EndStep())
    return raid


def test_the_garrison_starts_on_the_walls_and_is_rearranged_at_the_desk(tmp_path):
    forces = Force("Us", [Platoon("A", [JEEP] * 3)], "raiding"), Force("Them", [Platoon("Z", [RIFLES] * 3)], "garrison")
    raid = chart.Raid(kit.Table(72, 48, pieces=[FORT]), forces)
    while raid.state.stage != "deployment":
        raid.do(raid.suggestion())
    desk = chart.desk(raid)
    press(desk, "House rule: a platoon starts in the fort", "Start Z in the fort", "Roll for quarters", "ground level")
    assert set(raid.teams.post["Z 1":]) == {"east wall, battlements"}
    x, y = raid.state.stand("Z 1").at
    gesture(desk, "drop", key="Z 1", by=(24 - x, 24 - y), at=(24, 24))
    desk.close()
    assert raid.teams.post["Z 1"] == "west wall, ground level, at a rifle port"
    assert "outside the fort" in causes(raid, chart.Deploy("Z 2", (5, 5)))
    assert (raid.holder, raid.door) == ("defender", "shut")
    raid = chart.autoplay(raid=raid, turn_cap=3)
    kit.save(raid, tmp_path / "raid.json")
    assert kit.load(tmp_path / "raid.json").state_at(raid.position - 1) == raid.state_at(raid.position - 1)


def test_the_walls_give_cover_and_hide_the_floor():
    raid = manned((JEEP, (27, 8)))
    assert not raid.sees("A", "Y").seen
    # Three dice at a Concealed veteran hit on 5+; then a 3+ save and a Firepower test of 6.
    assert raid.fire_odds("A", "Z").destroyed[0] == (1 - Fraction(1, 3) ** 2 / 6) ** 3


def test_at_night_a_team_in_the_walls_is_seen_only_as_far_as_the_die_allows():
    raid = manned((JEEP, (27, 8)), phase="shooting step", night=True)
    assert "peers into the dark" in raid.do(chart.Shoot("A", "Z"), [2]).entry.line


def test_raiders_scale_the_wall_or_break_the_door():
    raid = manned((RIFLES, (33.2, FOOT - 0.2), (30, FOOT)))
    raid.do(chart.Move("A 1", "south wall"))
    assert "shut door" in causes(raid, chart.Move("A 2", (30, 21), via=[(30, 19)]))
    raid.do(chart.EndTurn())
    raid.do(chart.EndTurn())
    raid.do(chart.ScaleWall("A 1"), [3])
    assert raid.teams.post["A 1"] == "south wall, battlements"
    raid.do(chart.EndStep())
    raid.do(chart.EndStep())
    assert raid.odds(chart.BreakDoor("A 2"), lambda after: after.door)["broken"] == Fraction(2, 3)


def test_specialists_have_their_knacks_in_a_raid():
    raid = manned((RIFLES, (33.2, FOOT), (30, FOOT)))
    raid.do(chart.Rate("A 1", "mountaineers"))
    raid.do(chart.Rate("A 2", "pioneers"))
    assert raid.do(chart.ScaleWall("A 1")).throws == ()
    raid.do(chart.EndStep())
    assert "Only a Bunker Buster" in causes(raid, chart.ShootDoor("A 2"))
    raid.do(chart.Rate("A 2", "bunker buster"))
    assert raid.odds(chart.ShootDoor("A 2"), lambda after: after.door)["broken"] == Fraction(2, 3)
    raid.do(chart.EndStep())
    assert raid.odds(chart.BreakDoor("A 2"), lambda after: after.door)["broken"] == Fraction(8, 9)


def test_a_rating_is_ticked_at_the_desk_and_follows_a_renamed_platoon():
    forces = Force("Us", [Platoon("A", [RIFLES] * 2)], "raiding"), Force("Them", [Platoon("Z", [RIFLES])], "garrison")
    raid = chart.Raid(kit.Table(72, 48, pieces=[FORT]), forces)
    raid.do(chart.Rate("A", "pioneers"))
    raid.do(chart.Muster(1, Force("Us", [Platoon("B", [RIFLES] * 2)], "raiding")))
    while raid.state.stage != "deployment":
        raid.do(raid.suggestion())
    desk = chart.desk(raid)
    press(desk, "Some troops are fort specialists", "Mountaineers")
    desk.close()
    assert raid.state.specialists == (("B", "mountaineers"), ("B", "pioneers"))


def test_only_infantry_assault_across_the_wall_and_a_kill_takes_the_battlements():
    assert "Only infantry" in causes(manned((JEEP, (27, 15)), phase="assault step"), chart.Assault("A", "Z"))
    raid = manned((RIFLES, (27, 15)), "ground", "assault step")
    raid.do(chart.Assault("A", "Z"), [1, 3])
    assert (raid.teams.fate["Z"], raid.teams.post["A"]) == ("destroyed", "south wall, battlements")
    raid.do(chart.EndTurn())
    assert raid.state.side == "defender"
