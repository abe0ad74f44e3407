import numpy as np
import pytest
import shapely
from hypothesis import given, settings
from hypothesis import strategies as st

import kit
from kit.games import mortem

GROUND = shapely.box(60, 40, 100, 70)  # its ridge runs along y = 55
RIDGE = kit.Part("ridge", shapely.LineString([(65, 55), (95, 55)]))


def table_of(kind, slope=None):
    parts = [RIDGE, *([kit.Part(slope, GROUND)] if slope else [])]
    return kit.Table(180, 120, "cm", [kit.Piece("It", kind, GROUND, parts=parts)])


def sees(kind, first, second, slope=None, **options):
    met = mortem.encounter(table_of(kind, slope), (80, first), (80, second), **options)
    return met.first.sees, met.second.sees


BOTH, NEITHER, ONLY_THE_SECOND = (True, True), (False, False), (False, True)


@pytest.mark.parametrize("kind", ["dead ground", "gully", "gorge"])
def test_across_the_edge_of_a_depression(kind):
    assert sees(kind, 36, 44) == BOTH
    assert sees(kind, 36, 44.01) == NEITHER
    assert sees(kind, 41, 69) == sees(kind, 10, 110) == BOTH


@pytest.mark.parametrize(("kind", "slope"), [("hills", None), ("mountains", None), ("terrained hills", "brush")])
def test_across_a_ridge(kind, slope):
    assert sees(kind, 51, 59, slope) == BOTH
    assert sees(kind, 51, 59.01, slope) == sees(kind, 10, 110, slope) == NEITHER
    assert sees(kind, 10, 54, slope) == sees(kind, 55, 110, slope) == sees(kind, 10, 55, slope) == BOTH


def test_a_hill_masks_a_line_along_its_ridge_unless_a_house_rule_says_not():
    along = (table_of("hills"), (10, 50), (170, 50))
    assert not mortem.encounter(*along).first.sees
    assert mortem.encounter(*along, rules=mortem.HouseRules(hills_mask=False)).first.sees


@pytest.mark.parametrize("kind", ["woods", "forest", "sand dunes", "coastal dunes"])
def test_in_or_through_a_thicket(kind):
    assert sees(kind, 50, 58) == sees(kind, 38, 46) == BOTH
    assert sees(kind, 50, 58.01) == sees(kind, 10, 110) == sees(kind, 10, 45) == NEITHER
    assert sees(kind, 10, 43) == ONLY_THE_SECOND


def test_a_house_rule_deepens_the_edge_of_a_wood():
    assert sees("woods", 10, 47, rules=mortem.HouseRules(edge_depth=2)) == ONLY_THE_SECOND


def test_a_fort_hides_all_but_those_on_its_edge():
    assert sees("fort", 10, 43) == sees("fort", 50, 54) == BOTH
    assert sees("fort", 10, 45) == sees("fort", 50, 54.01) == sees("fort", 10, 110) == NEITHER


def test_settlements_hide_infantry_beyond_five():
    assert sees("settlements", 30, 50) == BOTH
    assert sees("settlements", 29.9, 50) == NEITHER
    assert sees("settlements", 10, 50, troops=("cavalry", "skirmishers")) == ONLY_THE_SECOND


def test_impassable_hills_block_and_other_terrain_does_not():
    assert sees("impassable hills", 39, 71) == NEITHER
    for kind in ("open area", "brush", "rough going", "marsh", "swamp", "sandy ground", "deep water", "river"):
        assert sees(kind, 10, 50) == sees(kind, 10, 110) == BOTH


def test_pacto_halves_the_distances():
    assert sees("woods", 50, 54, scale="pacto") == BOTH
    assert sees("woods", 50, 55, scale="pacto") == NEITHER
    assert "1 HBW slower" in repr(mortem.footing(table_of("river"), (80, 50), scale="pacto"))


def test_cover_is_within_from_or_through():
    def covered(kind, first, second, troop="infantry"):
        met = mortem.encounter(table_of(kind), (80, first), (80, second), troops=(troop, troop))
        return met.first.cover, met.second.cover

    assert covered("woods", 10, 42) == covered("settlements", 10, 110) == BOTH
    assert covered("woods", 10, 30) == covered("brush", 10, 42) == NEITHER
    assert covered("brush", 10, 42, "skirmishers") == ONLY_THE_SECOND


def test_only_skirmishers_shoot_from_a_forest():
    troops = ("skirmishers", "infantry", "cavalry")
    assert [mortem.footing(table_of("forest"), (80, 50), troop).may_shoot for troop in troops] == [True, False, False]
    assert mortem.footing(table_of("woods"), (80, 50)).may_shoot


def test_uphill_is_on_the_slope_and_nearer_the_ridge():
    def uphill(kind, first, second):
        met = mortem.encounter(table_of(kind), (80, first), (80, second))
        return met.first.uphill, met.second.uphill

    assert uphill("hills", 38, 42) == uphill("mountains", 45, 60) == ONLY_THE_SECOND
    assert uphill("hills", 50, 60) == uphill("hills", 10, 38) == uphill("gully", 45, 52) == NEITHER


def test_troops_on_a_slope_have_no_claim_on_those_nearer_its_ridge():
    ridge = kit.Part("ridge", shapely.LineString([(62, 45), (62, 65)]))
    table = kit.Table(180, 120, "cm", [kit.Piece("Scarp", "hills", shapely.box(60, 40, 90, 70), parts=[ridge])])
    assert not mortem.encounter(table, (70, 55), (59, 55)).first.uphill  # 8 cm from the ridge, against 3
    assert mortem.encounter(table, (61, 55), (59, 55)).first.uphill


def test_a_terrained_hill_with_no_slope_is_not_taken_for_good_going():
    table = kit.Table(180, 120, "cm", [kit.Piece("Knoll", "terrained hills", shapely.box(60, 40, 90, 70))])
    with pytest.raises(kit.Illegal, match="Knoll has no slope"):
        mortem.footing(table, (70, 55))


def test_a_terrained_hill_is_its_slopes_terrain_too():
    ground = mortem.footing(table_of("terrained hills", "sand dunes"), (80, 50), "camels")
    assert (ground.going, ground.on_slope) == ("rough", True)
    assert sees("terrained hills", 10, 50, "woods") == NEITHER


def test_a_hill_without_a_ridge_gets_one_along_its_length():
    table = kit.Table(180, 120, "cm", [kit.Piece("It", "hills", shapely.box(60, 40, 80, 72))])
    assert not mortem.encounter(table, (62, 56), (78, 56)).first.sees
    assert mortem.encounter(table, (62, 42), (62, 70)).first.sees


def test_a_spot_off_the_table_is_refused():
    with pytest.raises(kit.Illegal, match="off the 180 × 120 cm table"):
        mortem.footing(table_of("hills"), (200, 5))


@settings(max_examples=8)
@given(
    st.integers(0, 10**6), st.sampled_from(["mountains", "coastal", "desert"]), st.sampled_from(["infantry", "camels"])
)
def test_the_hidden_region_agrees_with_each_line_of_sight(seed, territory, troop):
    table, rng = mortem.generate(territory, "very dense", seed), np.random.default_rng(seed)
    piece = table.pieces[seed % len(table.pieces)]
    for eye in (rng.uniform((0, 0), (180, 120)), np.clip(piece.centre + rng.uniform(-9, 9, 2), 1, 119)):
        hidden = mortem.hidden_from(table, tuple(eye), troop)
        for spot in rng.uniform((0, 0), (180, 120), (10, 2)):
            met = mortem.encounter(table, tuple(eye), tuple(spot), troops=("cavalry", troop))
            assert met.first.sees != shapely.contains_xy(hidden, *spot)


@pytest.mark.parametrize("kind", ["fort", "woods", "gully", "hills", "impassable hills"])
def test_a_spot_on_a_corner_of_a_tiny_piece_sees_itself(kind):
    table = kit.Table(180, 120, "cm", [kit.Piece("It", kind, shapely.box(60, 40, 62, 42))])
    for spot in ((60, 40), (61, 41)):
        assert mortem.encounter(table, spot, spot).first.sees
        hidden = shapely.contains_xy(mortem.hidden_from(table, spot), 59, 39)
        assert hidden == ((kind, spot) == ("impassable hills", (61, 41)))
