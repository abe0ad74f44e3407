"""Where the fort may go, the printed procedure, and objectives."""

import math
from itertools import combinations

import pytest
import shapely
from hypothesis import given, settings
from hypothesis import strategies as st
from shapely import box

import kit
from kit import Piece, Table
from kit.games.flames_of_war import design, fort
from tests.outside import blob, moved, rectangle

FORCES = fort.example().state.forces


def table_of(*pieces, size=(72, 48)):
    return Table(*size, pieces=[Piece(f"{kind} {n}", kind, shape) for n, (kind, shape) in enumerate(pieces, 1)])


def siege_on(table):
    return fort.Siege(table, FORCES)


def refusal(siege, action):
    before = siege.state
    with pytest.raises(kit.Illegal) as caught:
        siege.do(action)
    assert siege.state is before
    return str(caught.value)


@pytest.mark.parametrize(("unit", "side"), [("in", 14), ("cm", 35)])
@pytest.mark.parametrize("angle", [0, 30, 45])
def test_the_fort_has_its_printed_parts(unit, side, angle):
    plan = siege_on(Table(100, 100, unit, [fort.fort_piece((50, 50), angle, unit, ruined=["Rear"])])).state.plan
    assert plan.square.area == pytest.approx(side**2)
    assert len({section.name for section in plan.sections}) == 8
    for section in plan.sections:
        kinds = [port.kind for port in section.ports]
        assert (kinds.count("gun port"), kinds.count("rifle port")) == ((3, 2) if section.is_tower else (2, 4))
    areas = [part.shape.area for part in plan.piece.parts if "port" not in part.kind]
    assert sum(areas) == pytest.approx(side**2)
    assert plan.threshold.outwards == pytest.approx(angle, abs=1e-6)


def test_a_plain_square_is_built_up_and_a_blob_is_refused():
    desert = design.Design()
    desert.do(design.Add(Piece("Zinderneuf", "fort", rectangle((30, 20), 14, 12, 20))))
    piece = desert.table["Zinderneuf"]
    assert (len(piece.shapes_of("gun port")), len(piece.shapes_of("rifle port"))) == (20, 24)
    assert all(piece.shape.buffer(1e-6).covers(part.shape) for part in piece.parts)
    with pytest.raises(kit.Illegal, match="not a rectangle"):
        design.Design().do(design.Add(Piece("Blob", "fort", moved(blob(14, 14), (30, 20)))))


def test_sites_keep_out_of_the_attackers_area_only():
    areas = [
        Piece("Attacker", "deployment area", box(0, 0, 72, 12)),
        Piece("Ours", "deployment area", box(0, 36, 72, 48)),
    ]
    table = Table(72, 48, pieces=[*areas, Piece("Well", "objective", box(30, 30, 32, 32))])
    assert fort.sites(table).area == pytest.approx(58 * 22)
    assert fort.sites(table, opponent="ours").bounds == pytest.approx((7, 7, 65, 29), abs=1e-5)
    assert fort.sites(Table(180, 120, "cm")).area == pytest.approx(145 * 85)
    assert fort.sites(Table(72, 48), 45).area == pytest.approx((72 - 14 * 2**0.5) * (48 - 14 * 2**0.5))
    assert fort.sites(Table(72, 48), rules=fort.HouseRules(fort_size=12)).area == pytest.approx(60 * 36)


@pytest.mark.parametrize(
    "call",
    [
        lambda: fort.sites(Table(72, 48), math.nan),
        lambda: fort.sites("table"),
        lambda: fort.sites(Table(72, 48), opponent="Nowhere"),
        lambda: fort.clear(Table(72, 48), (math.inf, 3)),
        lambda: fort.check_objectives(Table(72, 48), (30, 20), 0, (30, 20)),
        lambda: fort.check_objectives(Table(72, 48), (30, 20), 0, None),
        lambda: fort.HouseRules(fort_size=5),
        lambda: fort.fort_piece((30, 20), ruined=["front"]),
        lambda: siege_on(table_of(("fort", box(0, 0, 14, 14)), ("fort", box(20, 0, 34, 14)))),
        lambda: siege_on(table_of(("volcano", box(0, 0, 4, 4)))),
        lambda: fort.Siege(Table(72, 48), FORCES, specialists={"Sapers": "pioneers"}),
    ],
)
def test_bad_input_is_refused(call):
    with pytest.raises(kit.Illegal):
        call()


def overlap(one, other):
    """Whether two pieces do more than touch."""
    shared = one.shape & other.shape
    return shared.area > 1e-6 * shared.length


blobs = st.builds(blob, st.integers(3, 12), st.integers(3, 9), st.integers(0, 99), st.just(12))
spots = st.tuples(st.integers(14, 58), st.integers(14, 34))


@settings(max_examples=25)
@given(st.lists(st.builds(moved, blobs, spots), min_size=1, max_size=7), spots, st.floats(0, 90))
def test_clearing_moves_only_what_is_in_the_way_and_onto_nothing_new(shapes, centre, angle):
    table, square = table_of(*(("wood", shape) for shape in shapes)), rectangle(centre, 14, 14, angle)
    cleared = fort.clear(table, centre, angle)
    assert fort.sites(cleared, angle).distance(shapely.Point(centre)) < 1e-5
    for piece in table:
        assert cleared[piece.name].shape.area == pytest.approx(piece.shape.area)
        assert piece.shape.intersects(square) or cleared[piece.name] == piece
    for one, other in combinations(table, 2):
        assert overlap(one, other) or not overlap(cleared[one.name], cleared[other.name])


def test_a_slide_heeds_the_edge_and_other_pieces_but_not_one_that_it_stood_on():
    hut = ("building", box(34, 19, 36, 21))
    assert fort.slides(table_of(hut), (30, 20))[0].by == (3, 0)
    assert fort.slides(table_of(hut, size=(38, 48)), (30, 21))[0].by == (0, -7)
    assert fort.slides(table_of(hut, ("wood", box(37, 19, 45, 30))), (30, 20))[0].by == (3, -2)
    on_a_hill = table_of(("wall", box(36, 19, 40, 21)), ("hill", box(38, 10, 50, 30)))
    assert [slide.by for slide in fort.slides(on_a_hill, (30, 20))] == [(1, 0)]


def test_a_piece_with_nowhere_to_slide_moves_nothing():
    table = table_of(("wood", box(2, 2, 12, 12)), size=(20, 20))
    with pytest.raises(kit.Illegal, match="wood 1 has nowhere to slide"):
        fort.clear(table, (10, 10))
    assert fort.best_sites(table) == []
    assert "fits nowhere" in refusal(siege_on(table), fort.MarkOut())
    assert 'fits nowhere: no 14" square' in refusal(siege_on(Table(72, 13)), fort.MarkOut((20, 6.5)))


def test_a_clear_space_must_be_used_even_if_it_needs_a_turn():
    table = table_of(("crops", box(0, 0, 40, 40) - rectangle((12, 12), 14.1, 14.1, 30)), size=(60, 40))
    siege = siege_on(table.with_piece(Piece("Hut", "building", box(49, 13, 51, 27))))
    assert fort.sites(siege.state.table).is_empty
    assert "has a clear space" in refusal(siege, fort.MarkOut((50, 8)))
    siege.do(fort.MarkOut())
    assert siege.state.site.angle == pytest.approx(30, abs=0.5)


def test_minor_terrain_moves_before_a_hill_does():
    hill, hut = ("hill", box(6, 6, 9, 9)), ("building", box(21, 6, 24, 9))
    siege = siege_on(table_of(hill, hut, size=(30, 15)))
    assert "last resort" in refusal(siege, fort.MarkOut((7, 7)))
    best = fort.best_sites(siege.state.table)
    assert [slide.piece for each in best for slide in each.slides] == ["building 2"] * len(best)
    assert best[0].slides[0].distance == pytest.approx(2, abs=1e-4)
    assert [each.disturbance for each in best] == sorted(each.disturbance for each in best)
    last_resort = siege_on(table_of(hill, ("river", hut[1]), size=(30, 15)))
    last_resort.do(fort.MarkOut((7, 7)))
    assert last_resort.do(fort.ClearSite()).entry.line == 'hill 1 slides 8".'


def test_the_procedure_in_order():
    siege = fort.example(crowded=True)
    assert "Mark one out first" in refusal(siege, fort.ClearSite())
    assert "opponent's deployment area" in refusal(siege, fort.MarkOut((37, 18)))
    assert "off the table" in refusal(siege, fort.MarkOut((37, 45)))
    siege.do(fort.MarkOut((37, 24.5)))
    assert "Clear the site first" in refusal(siege, fort.PlaceFort())
    siege.do(fort.ClearSite())
    assert "no facing called" in refusal(siege, fort.PlaceFort("up"))
    siege.do(fort.PlaceFort("West"))
    assert siege.state.plan.door.bounds == pytest.approx((30, 23.5, 32, 25.5))
    assert siege.state.moment == "Set-up, objectives"


def test_the_attacker_may_come_from_an_edge():
    siege = siege_on(Table(72, 48))
    siege.do(fort.AttackFrom("West"))
    assert fort.sites(siege.state.table).bounds == pytest.approx((19, 7, 65, 41), abs=1e-5)
    siege.set_up()
    assert all(stand.at[0] < 12 for stand in siege.state.on_table() if stand.side == "attacker")


def test_a_table_that_has_a_fort_uses_it():
    siege = siege_on(
        table_of(("fort", box(40, 20, 54, 34)), ("objective", box(56, 20, 58, 22)), ("oasis", box(5, 5, 9, 9)))
    )
    assert "Out of turn" in refusal(siege, fort.MarkOut((20, 20)))
    assert '2" from the fort' in refusal(siege, fort.EndStep())
    siege.do(fort.PlaceObjective((62, 21), name="objective 2"))
    siege.set_up()
    assert (siege.state.plan.centre, siege.holder) == ((47, 27), "defender")
    assert dict(siege.state.findings).keys() == {"oasis 3"}


@pytest.mark.parametrize(
    ("objectives", "faults"),
    [
        ([(30, 20), (41.001, 20)], 0),
        ([(41, 20)], 1),
        ([(30, 20), (36, 26)], 1),
        ([(40, 30)], 0),
        ([(39.8, 29.8)], 1),
        ([box(36, 19, 38, 21)], 1),
        ([Piece("Well", "objective", box(40.5, 19, 43, 21))], 1),
        ([(80, 20)], 1),
    ],
)
def test_objectives(objectives, faults):
    assert len(fort.check_objectives(Table(72, 48), (30, 20), 0, objectives)) == faults


def test_objectives_on_a_turned_fort_and_a_metric_table():
    assert fort.check_objectives(Table(72, 48), (30, 20), 45, [(43, 20)])
    assert fort.check_objectives(Table(180, 120, "cm"), (50, 50), 0, [(77.5, 50)])
    assert not fort.check_objectives(Table(180, 120, "cm"), (50, 50), 0, [(77.55, 50)])


def test_placing_objectives_one_by_one():
    siege = siege_on(table_of(("fort", box(23, 13, 37, 27))))
    siege.do(fort.PlaceObjective((30, 20)))
    assert "only one may be" in refusal(siege, fort.PlaceObjective((27, 17)))
    assert "further than 4" in refusal(siege, fort.PlaceObjective((41, 20)))
    siege.do(fort.RemoveObjective("objective"))
    siege.do(fort.PlaceObjective((27, 17)))
    assert siege.state.table["Objective"].centre == pytest.approx((27, 17))


def test_a_fortified_company_defends():
    assert fort.side_odds() == {"defender": 1}
    assert fort.side_odds(False, enemy_has_fort=True) == {"attacker": 1}
    assert fort.side_odds(defensive_battle=False)["defender"] == fort.side_odds(enemy_has_fort=True)["defender"] == 0.5


def test_a_plain_outline_is_built_to_the_house_rules():
    table = Table(72, 48, pieces=[Piece("Zinderneuf", "fort", shapely.box(20, 20, 34, 34))])
    siege = fort.Siege(table, fort.example().state.forces, rules=fort.HouseRules(tower_size=4))
    assert [tower.area for tower in siege.state.table["Zinderneuf"].shapes_of("tower")] == pytest.approx([16] * 4)


def test_an_area_is_whose_it_is_said_to_be_whatever_its_name():
    def south_of_the_sites(name, **side):
        return fort.sites(
            Table(72, 48, pieces=[Piece(name, "deployment area", shapely.box(0, 0, 72, 12), **side)])
        ).bounds[1]

    assert south_of_the_sites("8th Army", side="attacker") == pytest.approx(19, abs=1e-5)
    assert south_of_the_sites("Counterattack force", side="defender") == pytest.approx(7, abs=1e-5)
    assert south_of_the_sites("Attackers") == pytest.approx(19, abs=1e-5)
