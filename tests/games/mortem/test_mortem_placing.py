from fractions import Fraction

import numpy as np
import pytest
import shapely
from hypothesis import given, settings
from hypothesis import strategies as st
from shapely import box

import kit
from kit.games import mortem
from kit.games.mortem import Choose, Leave, Pass, Pivot, Place, Remove, RollSector, Shift
from kit.games.mortem.positions import Constraints, Contact, fitting_turn
from kit.games.mortem.sizing import OPTIONAL, ready_made_outline
from tests.outside import rectangle

SMALL, LARGE = box(0, 0, 20, 20), box(0, 0, 28, 28)  # 5 and 7 BW


def optional_only(territory="coastal", rules=None, **options):
    """A layout with eight optional picks each, and no compulsory ones, where each piece is placed as it is chosen."""
    rules = mortem.HouseRules(very_open=(0, 0, 8), choose_all_first=False, **rules or {})
    return mortem.Layout(territory, "very open", rules=rules, **options)


def put(layout, kind, face, centre, roll=1, outline=SMALL):
    layout.do(Choose(kind, outline), [] if layout.state.rules.choose_all_first else [face])
    if layout.state.stage == "roll for a sector":
        layout.do(RollSector(), [face])
    layout.do(Place(centre), [roll])


def refused(layout, action, rule, words=""):
    before = layout.record()
    with pytest.raises(kit.Illegal) as refusal:
        layout.do(action)
    assert [objection.rule for objection in refusal.value.objections] == [rule]
    assert words in str(refusal.value)
    assert layout.record() == before


def test_the_order_is_waterways_flanks_compulsory_optional_with_the_defender_first():
    layout = mortem.Layout("coastal", "dense", west="terrain", east="deep water", waterways=["stream"])
    layout.finish()
    purposes = ["scenario", "deep-water flank", *["secure flank"] * 2, *["compulsory"] * 3, *["optional"] * 4]
    assert layout.picks.purpose.tolist() == purposes
    assert "".join(player[0] for player in layout.picks.player) == "dd" + "di" + "did" + "didi"
    refused(layout, Choose("hills"), "Order of play", "the table is finished")


def test_all_compulsory_pieces_are_chosen_before_any_is_placed_and_then_all_optional_ones():
    layout = mortem.Layout("standard", "normal")
    assert layout.do(Choose("woods", LARGE)).faces == []
    for early in (RollSector(), Place((90, 60))):
        refused(layout, early, "Order of play", "the invader is to choose")
    layout.do(Choose("mountains", LARGE))
    refused(layout, Choose("hills"), "Order of play", "the defender is to roll for a sector")
    for name, y in (("defender takes up Woods", 30), ("invader takes up Mountains", 90)):
        assert name in layout.do(RollSector(), [4]).entry.line
        layout.do(Place((90, y)), [1])
    for action in (Pass(), Choose("fort", SMALL), Choose("hills", SMALL), Choose("hills", SMALL)):
        layout.do(action, override=True)
    assert layout.picks.fate.tolist()[2:] == ["passed", "chosen", "chosen", "chosen"]
    layout.do(RollSector(), [3])
    layout.do(RollSector(), [2])
    layout.do(Place((20, 60)), [6])
    layout.do(Remove())
    kit.save(layout, "waiting.json")
    layout = kit.load("waiting.json")
    layout.do(RollSector(), [2])
    layout.do(Place((160, 60)), [1])
    assert layout.picks.fate.tolist()[3:] == ["lost in the centre", "removed", "placed"]
    assert (layout.finished, [piece.name for piece in layout.table]) == (True, ["Woods", "Mountains", "Hills 2"])


def test_a_chosen_piece_is_taken_even_before_it_is_placed():
    owned = mortem.Collection([kit.Piece("Copse", "woods", SMALL)])
    layout = mortem.Layout(
        "plains", "very open", collection=owned, rules=mortem.HouseRules(very_open=(0, 0, 2), lost_counts=False)
    )
    layout.do(Choose("fort"))
    layout.do(Choose(own="Copse"), override=True)
    refused(layout, Choose("fort"), "Fort", "once")
    refused(layout, Choose(own="Copse"), "Choosing", "already chosen")


def test_compulsory_pieces_fill_the_densitys_quota():
    layout = mortem.Layout("desert", "dense")
    refused(layout, Pass(), "Passing")
    refused(layout, Choose("hills"), "Compulsory terrain", "1 Rough or Open Area and 2 Difficult")
    refused(layout, Choose("woods"), "Territory", "Desert territory has no Woods")
    refused(layout, Choose("brush", SMALL), "Size", "covers a square of 5 BW, and must cover 6 BW")
    refused(layout, Choose("brush", box(0, 0, 41, 41)), "Size", "needs a square of 10.2 BW, and must fit 10 BW")
    layout.do(Choose("open area", LARGE))
    assert [choice.kind for choice in layout.choices()] == ["mountains", "sand dunes"]
    refused(layout, Choose("fort"), "Fort", "Only the defender")


@pytest.mark.parametrize("territory", ["standard", "coastal", "jungle"])
def test_just_the_legal_choices_are_offered(territory):
    layout = mortem.Layout(territory, "normal", seed=3, east="terrain", west="deep water")
    kinds = list(mortem.catalogue().index)
    every = [Choose(kind) for kind in kinds] + [Choose("terrained hills", slope=kind) for kind in kinds]
    while not layout.finished:
        if layout.state.stage == "choose":
            assert set(layout.choices()) == {choice for choice in every if not layout.objections(choice)}
        layout.do(layout.suggestion())


def test_one_fort_even_if_it_is_lost_and_one_settlement_outside_settled_lands():
    layout = optional_only("plains")
    assert "may not go in the centre, so it is lost" in layout.do(Choose("fort"), [3]).entry.line
    refused(layout, Choose("settlements"), "Settlements", "Only the defender")
    layout.do(Pass())
    refused(layout, Choose("fort"), "Fort", "once")
    put(layout, "settlements", 4, (90, 60))
    layout.do(Pass())
    refused(layout, Choose("terrained hills", slope="settlements"), "Settlements", "once")


@pytest.mark.parametrize("face", range(1, 7))
@pytest.mark.parametrize("invader", [False, True])
def test_the_sector_die_from_each_side(face, invader):
    layout = optional_only()
    if invader:
        layout.do(Pass())
    layout.do(Choose("woods", SMALL), [face])
    west, east = [(10, 30), (50, 130), (150, 170)][:: -1 if invader else 1][(face - 1) // 2]
    positions = layout.positions()
    assert positions.bounds == pytest.approx((west, 10, east, 110), abs=1e-5)
    assert positions.area == pytest.approx(0 if face % 2 else (east - west) * 100, abs=1e-3)


@pytest.mark.parametrize("kind", ["fort", "terrained hills", "impassable hills", "deep water"])
@pytest.mark.parametrize("face", [3, 4])
def test_barred_pieces_are_lost_in_the_centre(kind, face):
    layout = optional_only("forest")
    layout.do(Choose(kind, slope="brush" if kind == "terrained hills" else None), [face])
    assert layout.picks.fate.tolist() == ["lost in the centre"]
    assert (layout.table.pieces, layout.state.player) == ((), "invader")


def test_an_illegal_position_names_its_rule():
    layout = optional_only()
    put(layout, "open area", 4, (90, 10))
    layout.do(Choose("woods", SMALL), [3])
    refused(layout, Place((48, 110)), "Sector", "0.5 BW out of the invader's centre sector")
    refused(layout, Place((90, 108)), "Edge contact", "0.5 BW short")
    refused(layout, Place((90, 111)), "On the table")
    refused(layout, Place((117.99, 10)), "Spacing", "1.997 BW from Open Area, which blocks")
    refused(layout, Place((100, 10)), "Spacing", "overlaps")
    refused(layout, Pass(), "Placing", "has room")
    layout.do(Place((118, 10)))


@pytest.mark.parametrize("shore", [True, False])
def test_the_shore_is_an_edge_but_for_a_house_rule(shore):
    layout = optional_only(west="deep water", rules={} if shore else {"shore_is_edge": False})
    layout.do(mortem.LayWater(2))
    layout.do(Choose("woods", SMALL), [1])
    assert layout.positions().intersects(box(0, 50, 40, 70)) == shore


def test_coastal_dunes_touch_the_water_even_where_nothing_else_may():
    layout = optional_only(west="deep water", rules={"touch_deep_water": False})
    layout.do(mortem.LayWater(2))
    layout.do(Choose("coastal dunes", SMALL))
    assert layout.state.hand
    layout.undo()
    layout.do(Choose("woods", SMALL), [2])
    refused(layout, Place((20, 60)), "Spacing", "from Deep Water")


@pytest.mark.parametrize("special", [False, True])
def test_special_terrain_is_compulsory_only_by_a_house_rule(special):
    layout = mortem.Layout("standard", "open", rules=mortem.HouseRules(special_compulsory=special))
    assert (not layout.objections(Choose("terrained hills", slope="brush"))) == special


def test_a_piece_may_touch_deep_water():
    layout = optional_only()
    put(layout, "deep water", 2, (20, 30))
    put(layout, "marsh", 6, (20, 50))
    assert layout.table["Marsh"].shape.touches(layout.table["Deep Water"].shape)


def test_a_piece_as_wide_as_its_sector_just_fits_and_a_long_one_is_turned_to_fit():
    layout = mortem.Layout("plains", "open")
    layout.do(Choose("brush", box(0, 0, 40, 40)))
    layout.do(RollSector(), [2])
    assert layout.positions().bounds == pytest.approx((20, 20, 20, 100), abs=1e-5)
    layout.do(layout.suggestion())
    narrow = optional_only(rules={"flank_sector": 5})
    narrow.do(Choose("woods", box(0, 0, 30, 18)), [2])
    assert narrow.positions().is_empty
    assert narrow.suggestion().angle == 90


@pytest.mark.parametrize("slant", [14, 47, 101])
def test_a_piece_is_turned_to_fit_a_narrow_slanting_gap(slant):
    # A slot 0.4 cm wider than the piece takes it within 0.8° of the slot's own angle, and a narrower one never.
    piece, ground = kit.Piece("It", "woods", box(0, 0, 30, 17)), box(0, 0, 180, 120)
    for width, turn in ((17.4, pytest.approx(slant, abs=0.8)), (16.9, None)):
        marsh = kit.Piece("Marsh", "marsh", ground - rectangle((90, 60), 50, width, slant))
        found = fitting_turn(Constraints(kit.Table(180, 120, "cm", [marsh]), mortem.Scale(), (0,), None, ()), piece)
        assert (found and found % 180) == turn


@pytest.mark.parametrize("seed", range(3))
def test_no_turn_that_fits_is_ruled_out_with_its_neighbours(seed):
    # The slot is the piece itself with a little play, so there is room by construction.
    piece = kit.Piece("It", "woods", ready_made_outline("woods", OPTIONAL, 4, seed))
    slot = piece.moved(turn=37 + 100 * seed).shape
    slot = shapely.affinity.translate(slot, 90, -slot.bounds[1]).buffer(0.2)
    table = kit.Table(180, 120, "cm", [kit.Piece("Marsh", "marsh", box(0, 0, 180, 120) - slot)])
    edge = Contact("Edge contact", "the edge", box(-200, -200, 400, 0))
    assert fitting_turn(Constraints(table, mortem.Scale(), (0,), None, (edge,)), piece) is not None


def test_a_house_rule_rolls_again_for_a_piece_with_no_room():
    layout = optional_only(rules={"flank_sector": 2, "room_rerolls": 1})
    assert layout.prospects(Choose("woods", SMALL))["lost for want of room"] == Fraction(4, 9)
    assert "It goes in the centre" in layout.do(Choose("woods", SMALL), [2, 4]).entry.line


def test_house_rules_give_back_a_lost_fort_and_keep_the_players_alternating():
    layout = mortem.Layout("plains", "open", rules=mortem.HouseRules(lost_counts=False, defender_restarts=False))
    put(layout, "brush", 4, (90, 60), outline=LARGE)
    assert layout.state.player == "invader"
    layout.do(Pass())
    layout.do(mortem.AmendRules({"choose_all_first": False}))
    layout.do(Choose("fort"), [3])
    layout.do(Pass())
    assert not layout.objections(Choose("fort"))


@pytest.mark.parametrize("touch", [False, True])
def test_pieces_keep_their_spacing_from_a_stream_but_for_a_house_rule(touch):
    layout = optional_only(rules={"touch_waterways": touch}, waterways="stream")
    layout.do(mortem.LayWaterway([(90, 20), (90, 100)]))
    layout.do(Choose("woods", SMALL), [4])
    assert (not layout.objections(Place((78, 60)))) == touch


def test_a_piece_with_no_room_is_lost_and_the_odds_say_so_beforehand():
    layout = optional_only()
    for face, y in ((2, 32), (6, 88)):
        put(layout, "open area", face, (20, y), outline=box(0, 0, 32, 32))
    choice = Choose("woods", SMALL)
    third = Fraction(1, 3)
    expected = {"lost for want of room": third, "stays put": third, "may be moved": third * 2 / 3}
    assert dict(layout.prospects(choice)) == expected | {"may be removed": third / 3}
    assert "no room in the left sector, so it is lost" in layout.do(choice, [2]).entry.line


def test_the_odds_of_survival_on_a_bare_table():
    layout = optional_only(west="deep water")
    layout.do(mortem.LayWater(1))
    assert layout.survival(Choose("woods")) == layout.survival(Choose("coastal dunes")) == Fraction(5, 6)
    assert layout.survival(Choose("fort")) == Fraction(4, 6) * Fraction(5, 6)
    with pytest.raises(kit.Illegal, match="no Swamp"):
        layout.survival(Choose("swamp"))


@pytest.mark.parametrize("roll", range(1, 7))
def test_the_opponents_die(roll):
    layout = optional_only()
    put(layout, "woods", 4, (90, 60), roll)
    allowed = [not layout.objections(action) for action in (Shift((4, 0)), Pivot(30), Remove())]
    assert allowed == [roll >= 4, roll >= 5, roll == 6]


def test_a_shift_is_up_to_six_base_widths_and_may_close_the_gap_but_not_overlap():
    layout = optional_only()
    put(layout, "hills", 4, (60, 60))
    put(layout, "woods", 4, (90, 60), 6)
    refused(layout, Shift((14.4, 19.3)), "Shift", "the limit is 6 BW")
    refused(layout, Shift((-11, 0)), "Spacing", "overlaps Hills")
    assert not layout.objections(Shift((14.4, 19.2)))
    layout.do(Shift((-10, 0)))
    refused(layout, Pivot(90), "Order of play")
    layout.undo()
    layout.do(Remove())
    assert "Woods" not in layout.table


def test_the_fort_keeps_to_the_defenders_rear_edge():
    layout = optional_only()
    layout.do(Choose("fort", SMALL), [2])
    refused(layout, Place((10, 60)), "Fort", "rear edge")
    layout.do(Place((20, 10)), [5])
    refused(layout, Shift((0, 1)), "Fort", "0.2 BW short")
    assert not layout.objections(Shift((24, 0)))
    layout.do(Pivot(45))
    assert layout.table["Fort"].shape.bounds[1] == pytest.approx(0, abs=1e-6)
    assert layout.table["Fort"].centre == pytest.approx((20, 200**0.5))


def test_coastal_dunes_need_the_water_and_keep_to_it():
    refused(optional_only(), Choose("coastal dunes"), "Coastal Dunes", "has none")
    layout = optional_only(east="deep water")
    refused(layout, mortem.LayWater(6.1), "Secure flank", "the limit is 6 BW")
    layout.do(mortem.LayWater(6))
    assert layout.do(Choose("coastal dunes", SMALL)).faces == []
    refused(layout, Place((90, 60)), "Coastal Dunes")
    layout.do(Place(shapely.shortest_line(layout.positions(), shapely.Point(150, 60)).coords[0]), [5])
    refused(layout, Shift((-4, 0)), "Coastal Dunes")
    layout.do(Pivot(30))
    assert layout.table["Coastal Dunes"].shape.distance(layout.table["Deep Water"].shape) < 1e-6


def test_secure_flank_pieces_may_touch_and_are_never_rolled_for():
    layout = mortem.Layout("standard", "very open", west="terrain")
    refused(layout, Choose("hills"), "Secure flank")
    refused(layout, Choose("woods", SMALL), "Size")
    layout.do(Choose("woods", LARGE), [])
    refused(layout, Place((14, 47)), "Secure flank", "defender's half")
    refused(layout, Place((15, 46)), "Secure flank", "west edge")
    layout.do(Place((14, 46)), [])
    layout.do(Choose("mountains", LARGE), [])
    layout.do(Place((14, 74)), [])
    refused(layout, Leave(), "Order of play")


def test_a_drawn_waterway_runs_on_to_the_edges():
    layout = mortem.Layout(waterways="river")
    refused(layout, mortem.LayWaterway([(-50, -50), (-60, -50)]), "Waterways")
    layout.do(mortem.LayWaterway([(90, 20), (90, 100)]))
    assert layout.table["River"].shape.symmetric_difference(box(86, 0, 94, 120)).area < 1e-6


def test_a_piece_of_the_collection_is_used_once_at_its_real_size():
    owned = mortem.Collection([kit.Piece("Old Baldy", "hills", box(50, 50, 58, 58))], "in")
    layout = optional_only(collection=owned)
    assert layout.choices()[0] == Choose("hills", own="Old Baldy")
    layout.do(Choose(own="old baldy"), [4])
    layout.do(Place((90, 60)), [1])
    assert layout.table["Old Baldy"].shape.area == pytest.approx(20.32**2)
    assert not any(choice.own for choice in layout.choices())
    refused(layout, Choose(own="Old Baldy"), "Choosing", "already on the table")


@pytest.mark.parametrize(
    ("rule", "face", "centre"),
    [
        ({"wholly_in_sector": False}, 2, (39, 60)),
        ({"odd_touches_edge": False}, 1, (20, 60)),
        ({"flank_sector": 15}, 2, (45, 60)),
        ({"faces_sector": ["centre"] * 6}, 2, (60, 60)),
        ({"spacing": 1}, 4, (114, 60)),
    ],
)
def test_house_rules_change_where_a_piece_may_go(rule, face, centre):
    for changes in ({}, rule):
        layout = optional_only(rules=changes)
        put(layout, "hills", 4, (90, 60))
        layout.do(Pass())
        layout.do(Choose("woods", SMALL), [face])
        assert (not layout.objections(Place(centre))) == bool(changes)
        assert shapely.dwithin(layout.positions(), shapely.Point(centre), 0.1) == bool(changes)


def test_house_rules_change_what_the_opponent_may_do():
    layout = optional_only(rules={"one_adjustment": False, "moved_keeps_spacing": True, "moved_into_centre": False})
    put(layout, "hills", 2, (20, 30))
    put(layout, "deep water", 6, (20, 100), 1)
    layout.do(Choose("terrained hills", SMALL, slope="brush"), [2])
    layout.do(Place((20, 60)), [5])
    refused(layout, Shift((0, -3)), "Spacing")
    refused(layout, Shift((11, 0)), "Sector")
    layout.do(Shift((0, 10)))
    layout.do(Pivot(10))
    assert layout.state.stage == "choose"


def test_a_piece_in_hand_can_be_given_up_once_new_rules_leave_it_no_room():
    layout = optional_only()
    layout.do(Choose("woods", SMALL), [2])
    layout.do(mortem.AmendRules({"flank_sector": 2}))
    layout.do(layout.suggestion())
    assert layout.picks.fate.tolist() == ["lost for want of room"]


@settings(max_examples=8)
@given(st.integers(0, 10**6), st.integers(0, 359))
def test_the_shaded_positions_are_the_legal_ones(seed, angle):
    layout, rng = mortem.Layout("coastal", "very dense", seed=seed, west="deep water"), np.random.default_rng(seed)
    while not layout.finished:
        if layout.state.hand and layout.state.turn % 3 == 0:
            positions = layout.positions(angle)
            for dart in shapely.points(rng.uniform((0, 0), (180, 120), (8, 2))):
                if not layout.objections(Place(dart.coords[0], angle)):
                    assert positions.distance(dart) < 0.3
                if not positions.is_empty:
                    assert not layout.objections(Place(shapely.shortest_line(positions, dart).coords[0], angle))
        layout.do(layout.suggestion())


@pytest.mark.parametrize(
    ("bad", "words"),
    [
        (lambda: mortem.generate("desert", "thick"), "no density called 'thick'"),
        (lambda: mortem.generate(west="cliffs"), "no flank called 'cliffs'"),
        (lambda: mortem.generate(seed=-1), "whole number"),
        (lambda: mortem.catalogue(rules={"spacing": 3}), "should be a HouseRules"),
        (lambda: mortem.Layout(collection=[]), "should be a Collection"),
        (lambda: mortem.generate(scale=mortem.Scale(table=(60, 40))), "15 BW by 10 BW"),
        (lambda: mortem.Layout().do(Choose()), "Give a type"),
        (lambda: optional_only().do(Choose("terrained hills")), "take a slope"),
        (lambda: optional_only().do(Choose("hills", shapely.Point(0, 0).buffer(14, 100))), "limit for placing is 300"),
        (lambda: mortem.Layout().prospects("woods"), "not a choice"),
    ],
)
def test_bad_input_is_refused_in_words(bad, words):
    with pytest.raises(kit.Illegal, match=words):
        bad()
