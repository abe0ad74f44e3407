from pathlib import Path

import pytest
import shapely
from hypothesis import given, settings
from hypothesis import strategies as st

import kit
from kit.games import flames_of_war
from kit.games.flames_of_war import chart, design, fort
from kit.games.flames_of_war.design import AmendRules, Draw, LayOut, Mirror, Place, Resize, ResizeTable, Shift
from kit.games.flames_of_war.terrain.kinds import kind_names
from tests.promises import promises_test

ROOT = Path(__file__).parents[4]
PALETTE = list(design.Design().state.palette)


def designed(*edits, table=None):
    game = design.Design(table)
    for edit in edits:
        game.do(edit)
    return game


def box(kind, west, south, east, north):
    return Draw(kind, shapely.box(west, south, east, north).exterior.coords[:-1])


def edits(game):
    plan = game.state
    kinds, names = st.sampled_from(PALETTE), st.sampled_from([each.name for each in plan.placed] or ["Nothing"])
    points = st.tuples(st.floats(-5, plan.width + 5), st.floats(-5, plan.depth + 5))
    angles, lengths = st.floats(-400, 400), st.floats(0.01, 40)
    return st.one_of(
        st.builds(Place, kinds, points, angles),
        st.builds(Draw, kinds, st.lists(points, min_size=2, max_size=4)),
        st.builds(design.Duplicate, names),
        st.builds(design.Move, names, points, angles),
        st.builds(Shift, names, points, turn=angles, part=st.none() | st.integers(0, 4)),
        st.builds(Resize, names, lengths, lengths),
        st.builds(design.Pull, names, st.integers(0, 4), points),
        st.builds(design.Rename, names, st.sampled_from(["<b>x</b>", "Côte 112", "7"])),
        st.builds(design.Lock, names, st.booleans()),
        st.builds(design.Remove, names),
        st.builds(design.Snap, st.sampled_from([0, 2]), st.sampled_from([0, 45])),
        st.builds(Mirror, st.sampled_from(["north", "west"]), turned=st.booleans()),
        st.sampled_from([ResizeTable(180, 120, "cm"), ResizeTable(48, 48, "in"), design.Collect()]),
        st.builds(design.Own, kinds),
        st.builds(LayOut, st.integers(0, 9)),
    )


test_a_design_keeps_the_promises = promises_test(st.builds(design.example), edits, steps=12, examples=12)


def test_the_palette_has_every_kind_of_terrain():
    assert set(PALETTE) == set(kind_names(design.HouseRules()))


@pytest.mark.parametrize("table", [kit.Table(72, 48), kit.Table(180, 120, "cm")], ids=repr)
@pytest.mark.parametrize("kind", PALETTE)
def test_every_ready_made_piece_is_legal(kind, table):
    game = designed(Place(kind, (table.width / 2, table.depth / 2), 30 * (kind != "deployment area")), table=table)
    assert game.faults == []
    assert [mark.label for mark in game.scene().marks if mark.key and mark.label] == [kind.capitalize()]


@pytest.mark.parametrize(
    ("edits", "words", "pieces"),
    [
        ([box("oasis", 30, 36, 36, 41.5)], 'Oasis is 6.5" from the north edge; hazards need 8".', ("Oasis",)),
        ([box("oasis", 20, 20, 26, 26), box("hill", 24, 10, 40, 30)], 'overlaps Hill by 2"', ("Oasis", "Hill")),
        ([box("oasis", 20, 20, 26, 26), box("wreckage", 25, 20, 31, 26)], 'Oasis by 1"', ("Wreckage", "Oasis")),
        ([box("building", 9, 9, 12, 12), box("building", 11, 9, 14, 12)], 'by 1"', ("Building 2", "Building")),
        ([box("wood", 9, 9, 25, 25), Place("fort", (30, 20))], 'Fort overlaps Wood by 2"', ("Fort", "Wood")),
        ([Place("fort", (10, 20)), Place("fort", (40, 20))], "second fort", ("Fort 2",)),
        ([Place("fort", (10, 20)), Place("objective", (20, 20))], "from the fort", ("Objective",)),
        (
            [Place("fort", (10, 20)), Place("objective", (8, 20)), Place("objective", (12, 20))],
            "only one may be",
            ("Objective", "Objective 2"),
        ),
    ],
)
def test_each_objection_names_its_pieces(edits, words, pieces):
    game = designed(*edits)
    (fault,) = game.state.faults
    assert words in fault.objection.message
    assert fault.pieces == pieces
    outlined = [mark.shape for mark in game.scene().marks if mark.role.name == "objection"]
    assert outlined == [game.table[name].shape.boundary for name in pieces]


@pytest.mark.parametrize(
    "edits",
    [
        [box("oasis", 8, 8, 14, 14), box("wreckage", 14, 8, 20, 14)],
        [Place("hill", (20, 20)), Place("wood", (20, 20)), Place("building", (20, 20))],
        [Place("road", (30, 20)), Place("river", (30, 20), 90)],
        [box("oasis", 20, 8, 26, 14), Place("deployment area", (36, 6)), Place("objective", (22, 10))],
        [box("oasis", 0, 0, 6, 6), AmendRules({"for_chart": False})],
        [box("oasis", 9 + 7 * n, 20, 15 + 7 * n, 26) for n in range(6)] + [box("oasis", 0, 0, 6, 6)],
    ],
)
def test_what_is_no_objection(edits):
    assert designed(*edits).faults == []


@pytest.mark.parametrize("kind", ["wadi", "escarpment", "village"])
def test_a_resized_or_converted_hazard_stays_legal(kind):
    game = designed(Place(kind, (36, 24)))
    for edit in Resize(kind, 45, 12), Resize(kind, 9, 5), ResizeTable(180, 120, "cm"), ResizeTable(72, 48, "in"):
        game.do(edit)
        assert game.faults == []


def test_a_wadi_too_short_to_have_a_steep_bank_is_still_drawn():
    scene = designed(box("wadi", 20, 20, 21.5, 21)).scene()
    assert {role.name for role in scene.legend} == {"wadi", "access gap"}


def test_a_gap_slides_along_its_bank():
    game = designed(box("wadi", 20, 20, 40, 24))
    gap = next(number for number, part in enumerate(game.table["Wadi"].parts) if part.kind == "gap")
    game.do(Shift("Wadi", (9, 0.5), part=gap))
    assert [each.message for each in game.faults] == ['Wadi has 18" of unbroken bank; the most allowed is 12".']


@pytest.mark.parametrize("turned", [False, True])
def test_a_mirrored_cliff_keeps_its_slope_on_the_inside(turned):
    twin = designed(box("escarpment", 10, 10, 30, 13), Mirror("south", turned=turned)).table["Escarpment 2"]
    (cliff,) = twin.shapes_of("bank")
    assert twin.shape.contains(cliff.offset_curve(1).centroid)


@settings(max_examples=8)
@given(st.integers(0, 10**6))
def test_a_layout_is_ready_for_chart_the_unknown(seed):
    game = design.example()
    game.do(LayOut(seed))
    assert game.faults == []
    raid = chart.Raid(game.table, chart.example().state.forces)
    assert len(raid.state.hazards) == 6
    for step in chart.RollOff(), chart.DeclarePoints(700), chart.EndStep():
        raid.do(step)
    assert "hazards" in raid.state.moment
    assert raid.objections(chart.EndStep()) == []


def test_a_raid_sets_up_on_the_unfinished_example():
    raid = chart.Raid(design.example().table, chart.example().state.forces)
    raid.set_up()
    assert raid.state.turn == 1
    assert "Point 175" in raid.state.table
    assert raid.state.hazards[:3] == ("Wadi Zemla", "Sidi Omar", "Bir Hamed")


def test_a_siege_uses_the_fort_of_a_designed_table():
    table = designed(Place("fort", (40, 30), 90), Place("deployment area", (36, 6))).table
    siege = fort.Siege(table, fort.example().state.forces)
    assert siege.state.plan.square.equals(table["Fort"].shape)


def test_the_kept_save_opens_and_steps_back():
    game = kit.load(ROOT / "tests/saves/flames_of_war.design-1.json")
    assert game.state["Coast Road"].locked
    assert game.table["Fort"].centre == pytest.approx((62, 10))
    game.goto(1)
    assert [piece.name for piece in game.table] == ["Coast Road"]


def test_the_example_file_is_a_table_with_no_objections():
    assert design.Design(kit.load(ROOT / "examples/designed-table.json")).faults == []


def test_a_layout_leaves_room_where_the_mission_deploys():
    desert, mission = design.Design(), flames_of_war.mission("encounter")
    for edit in design.SetMission(mission), design.Own("crops", 40), LayOut(cover=40):
        desert.do(edit)
    terrain = shapely.union_all([piece.shape for piece in desert.table])
    for orders in mission.attacker, mission.defender:
        assert 0 < (terrain & orders.deploy.on(desert.table)).area <= 72 * 12 / 4
