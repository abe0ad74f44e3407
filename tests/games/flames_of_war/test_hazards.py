"""The hazard tables, row by row, as they play."""

import numpy as np
import pytest
import shapely
from hypothesis import given
from hypothesis import strategies as st

import kit
from kit.games.flames_of_war import chart, design
from tests.games.flames_of_war.raids import JEEP, RIFLES, TANK, causes, piece, raid_with
from tests.outside import blob

TABLE = kit.Table(72, 48)
FACES = {
    "wadi": ["flooding"] * 2 + ["rocky and rutted"] * 2 + ["flat and rocky"] * 2,
    "escarpment": ["flood damage"] * 2 + ["narrow cut"] * 2 + ["native track"] * 2,
    "wreckage": ["minefield and wreckage"] * 2 + ["battle wreckage"] * 2 + ["scattered wreckage"] * 2,
    "uneven ground": ["salt marsh", "rocky ground", "rocky ground", "soft sand", "soft sand", "flat desert"],
    "oasis": ["destroyed"] * 2 + ["salt water"] * 3 + ["fresh water"],
    "village": ["hostile"] * 2 + ["neutral"] * 2 + ["friendly"] * 2,
}
WORTH = {"destroyed": 0, "fresh water": 2, "hostile": 0}


@pytest.mark.parametrize("face", range(1, 7))
@pytest.mark.parametrize("kind", FACES)
def test_each_face_of_each_table(kind, face):
    raid, found = raid_with({"A": (JEEP, (19.3, 24))}, piece(kind, 20, 20, 36, 28, name="It")), FACES[kind][face - 1]
    step = raid.do(chart.Chart("it"), dice=[3, face] + [4] * (found in ("hostile", "friendly")))
    assert raid.state.finding("It") == found
    assert raid.charted(if_escaped=True) == WORTH.get(found, 1)
    assert "(assumed)" in step.throws[1].needed


@pytest.mark.parametrize(
    ("kind", "found", "inches", "tests", "conceals", "foxholes"),
    [
        ("wadi", "flooding", 4, ["3+"], False, True),
        ("wadi", "rocky and rutted", 4, ["2+"], False, True),
        ("wadi", "flat and rocky", 12, [], False, True),
        ("wreckage", "minefield and wreckage", 4, ["3+", "3+"], True, True),
        ("wreckage", "battle wreckage", 4, ["2+"], True, True),
        ("wreckage", "scattered wreckage", 12, [], True, True),
        ("uneven ground", "salt marsh", 4, ["3+"], False, False),
        ("uneven ground", "rocky ground", 4, ["3+"], False, True),
        ("uneven ground", "soft sand", 4, ["2+"], False, False),
        ("uneven ground", "flat desert", 16, [], False, True),
    ],
)
def test_what_each_ground_does(kind, found, inches, tests, conceals, foxholes):
    troops = {"A": (JEEP, (14, 22)), "B": (RIFLES, (14, 26))}
    raid = raid_with(troops, piece(kind, 10, 20, 50, 28, name="It"), found={"It": found})
    assert "too far" in causes(raid, chart.Move("A", (14.01 + inches, 22)))
    step = raid.do(chart.Move("A", (14 + inches, 22)), dice=[6] * len(tests))
    assert [throw.needed for throw in step.throws] == tests
    assert raid.cover("A") == (conceals, False)
    assert (causes(raid, chart.DigIn("B")) == "") == foxholes


def test_rocks_shelter_only_infantry_that_keep_still():
    rocks = piece("uneven ground", 10, 20, 50, 28, name="It")
    raid = raid_with({"B": (RIFLES, (14, 26))}, rocks, found={"It": "rocky ground"})
    assert raid.cover("B") == (True, True)
    raid.do(chart.Move("B", (15, 26)))
    assert raid.cover("B") == (False, False)


@pytest.mark.parametrize(
    ("kind", "found", "needed"),
    [
        ("wadi", "flat and rocky", "2+"),
        ("escarpment", "flood damage", None),
        ("escarpment", "narrow cut", "3+"),
        ("escarpment", "native track", "2+"),
    ],
)
def test_banks_are_crossed_on_foot_or_at_a_gap(kind, found, needed):
    troops = {"A": (TANK, (30, 18)), "B": (TANK, (38, 18)), "C": (RIFLES, (22, 18))}
    raid = raid_with(troops, piece(kind, 18, 20, 42, 22, name="It"), found={"It": found})
    assert "Impassable to vehicles" in causes(raid, chart.Move("B", (38, 24), via=[(38, 19)]))
    assert raid.do(chart.Move("C", (22, 24))).throws == ()
    if needed:
        assert [throw.needed for throw in raid.do(chart.Move("A", (30, 24)), dice=[6]).throws] == [needed]
    else:
        assert "Impassable" in causes(raid, chart.Move("A", (30, 24)))


@pytest.mark.parametrize(("mobility", "wades"), [("infantry", True), ("man-packed gun", False), ("jeep", False)])
def test_only_infantry_enter_a_watering_hole(mobility, wades):
    team = kit.games.flames_of_war.Team("T", mobility)
    raid = raid_with({"A": (team, (18, 24))}, piece("oasis", 20, 20, 28, 28, name="It"), found={"It": "salt water"})
    assert (causes(raid, chart.Move("A", (22, 24))) == "") == wades


@pytest.mark.parametrize(("face", "side"), [(1, "defender"), (6, "attacker")])
def test_angry_villagers(face, side):
    raid = raid_with({"A": (JEEP, (19.3, 24))}, piece("village", 20, 20, 28, 28, name="Bled"))
    raid.do(chart.Chart("Bled"), dice=[6, face, 6])
    state, houses = raid.state, shapely.union_all(raid.state.table["Bled"].shapes_of("building"))
    villagers, platoon = state.teams("Bled villagers"), state.command("Bled villagers").platoon
    assert [stand.side for stand in villagers] == [side] * 6
    assert all(state.base(stand).distance(houses) <= 2 for stand in villagers)
    assert (platoon.motivation, platoon.skill, platoon.independent) == ("confident", "conscript", True)
    assert "outside the 2" in causes(raid, chart.Deploy("Bled villagers 1", (40, 24)))
    raid.do(chart.Casualty("A"))
    assert raid.state.over


@pytest.mark.parametrize(
    ("team", "dice", "fate", "bailed"),
    [
        (JEEP, [2, 4], "destroyed", False),
        (JEEP, [2, 5], "on the table", False),
        (RIFLES, [2, 3], "on the table", False),
        (RIFLES, [2, 2], "destroyed", False),
        (TANK, [2, 3], "destroyed", False),
        (TANK, [2, 4], "on the table", True),
        (TANK, [2, 5], "on the table", False),
    ],
)
def test_a_mine_hits_stops_and_pins(team, dice, fate, bailed):
    wrecks = piece("wreckage", 20, 20, 28, 28, name="It")
    raid = raid_with({"A": (team, (18.5, 24), (10, 24))}, wrecks, found={"It": "minefield and wreckage"})
    raid.do(chart.Move("A 1", (22.4, 24)), dice=dice)
    stand = raid.state.stand("A 1")
    assert (stand.fate, stand.bailed_out, raid.state.command("A").pinned) == (fate, bailed, True)
    assert stand.at[0] == pytest.approx(20, abs=0.01)


def messages(table, hazard):
    return " ".join(objection.message for objection in chart.check_hazard(table, hazard))


@pytest.mark.parametrize(("unit", "size", "margin"), [("in", (72, 48), 8), ("cm", (180, 120), 20)])
def test_hazards_keep_their_distance_from_every_edge(unit, size, margin):
    table = kit.Table(*size, unit)
    box = [margin, margin, size[0] - margin, size[1] - margin]
    assert messages(table, piece("Uneven Ground", *box)) == ""
    for index, edge in enumerate(["west", "south", "east", "north"]):
        wider = [side + (index == n) * (0.001 if n > 1 else -0.001) for n, side in enumerate(box)]
        assert f"{margin - 0.001:g}" in messages(table, piece("oasis", *wider))
        assert f"from the {edge} edge" in messages(table, piece("oasis", *wider))


def test_hazards_may_touch_but_not_overlap():
    oasis = piece("oasis", 20, 20, 26, 26, name="Bir")
    table = kit.Table(72, 48, pieces=[oasis])
    assert messages(table, oasis) == messages(table, piece("wreckage", 26, 20, 30, 26)) == ""
    assert 'overlaps Bir by 0.5"' in messages(table, piece("wreckage", 25.5, 20, 30, 26))
    assert "Two pieces are called" in messages(table, piece("wreckage", 40, 20, 44, 26, name="bir"))
    assert "Did you mean 'wadi'" in messages(table, piece("waddi", 40, 20, 44, 26))
    assert "off the table" in messages(table, piece("oasis", 70, 20, 75, 26))


@pytest.mark.parametrize(
    ("kind", "gaps", "cause"),
    [
        ("wadi", [(22, 24), (36, 38)], ""),
        ("wadi", [(22, 24), (36.5, 38.5)], '12.5" of unbroken bank'),
        ("wadi", [(22, 23.5), (30, 38)], 'gap of 1.5"'),
        ("wadi", [(22, 23), (23, 24), (36, 38)], ""),
        ("escarpment", [(34, 36)], ""),
        ("escarpment", [(34.5, 36.5)], '24.5" of unbroken cliff'),
        ("escarpment", [], "no gap"),
    ],
)
def test_access_gaps_are_checked(kind, gaps, cause):
    lines = [("bank", 10, 50), *(("gap", *gap) for gap in gaps)]
    parts = [kit.Part(part, shapely.LineString([(a, 20), (b, 20)])) for part, a, b in lines]
    found = messages(TABLE, kit.Piece("It", kind, shapely.box(10, 20, 50, 24), parts=parts))
    assert cause in found
    assert bool(found) == bool(cause)


@pytest.mark.parametrize(("xs", "cause"), [((20, 23, 26), ""), ((20, 23, 26.5), '4.5" apart'), ((20, 23), "has 2")])
def test_a_village_is_three_buildings_close_together(xs, cause):
    village = kit.Piece("Bled", "village", shapely.MultiPolygon([shapely.box(x, 20, x + 2, 22) for x in xs]))
    assert cause in messages(TABLE, village)
    assert bool(messages(TABLE, village)) == bool(cause)


@pytest.mark.parametrize(("leeway", "legal"), [(0, False), (1, True)])
def test_a_house_rule_allows_about_three_buildings(leeway, legal):
    village = kit.Piece("Bled", "village", shapely.MultiPolygon([shapely.box(x, 20, x + 2, 22) for x in (20, 23)]))
    assert (not chart.check_hazard(TABLE, village, rules=chart.HouseRules(village_leeway=leeway))) == legal


def ribbon(length, width, seed):
    """A winding strip about the origin."""
    along = np.linspace(-0.5, 0.5, 13)
    across = 0.05 * np.sin(2 * np.pi * along + seed) + 0.015 * np.sin(4 * np.pi * along + 3 * seed)
    course = shapely.LineString(length * np.column_stack([along, across]))
    return course.buffer(width / 2, cap_style="flat", join_style="mitre")


@given(
    st.sampled_from(list(FACES)),
    st.sampled_from([blob, ribbon]),
    st.floats(5, 22),
    st.floats(1, 5),
    st.integers(0, 359),
)
def test_any_plain_outline_gets_legal_parts_that_move_with_it(kind, outline, length, width, angle):
    plain = kit.Piece("It", kind, outline(length, width, seed=angle)).moved((36, 24), angle)
    assert messages(TABLE, plain) == ""
    desert = design.Design(TABLE)
    desert.do(design.Add(plain))
    assert messages(TABLE, desert.table["It"].moved((0.3, 0.2), 77)) == ""
