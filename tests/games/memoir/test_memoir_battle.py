import json
from fractions import Fraction
from pathlib import Path

import numpy as np
import pytest
from hypothesis import strategies as st

import kit
from kit.games import memoir
from kit.games.memoir import AirCheck, AmendRules, Battle, EndTurn, HouseRules, Losses, Move, Place, Remove, Rotate
from kit.games.memoir.pieces import SLOTS, UNITS
from tests.games.memoir.boards import CHART, FLAG, GRENADE, board_of, m44
from tests.promises import promises_test

slots = st.sampled_from(["terrain", "structure", "obstacle", "unit"])

SAVE = Path(__file__).parents[2] / "saves" / "memoir-1.json"
EAST = [(4, col) for col in range(6, 20, 2)]  # from (4, 4)


@pytest.mark.parametrize(("name", "dice"), [("infus", [3, 2, 1]), ("tankus", [3, 3, 3]), ("gunus", [3, 3, 2, 2, 1, 1])])
@pytest.mark.parametrize(("time", "light"), [("afternoon", 6), ("sunset", 4), ("dawn", 2), ("night", 1)])
def test_the_light_caps_every_range(name, dice, time, light):
    field = Battle(board_of(**{name: [(4, 4)]}), start=time).field_of_fire((4, 4))
    assert [field.dice[at] for at in EAST if at in field.dice] == dice[:light]
    assert [field.dark[at] for at in EAST if at in field.dark] == dice[light:]


def test_darkness_denies_only_what_could_be_seen_by_day():
    field = Battle(board_of(infus=[(4, 4)], woods=[(4, 6)]), start="night").field_of_fire((4, 4))
    assert (4, 8) in field.hidden
    assert (4, 8) not in field.dark


def test_artillery_needs_no_line_of_sight():
    board = board_of(gunus=[(4, 4)], woods=[(4, 6)])
    assert Battle(board).check_fire((4, 4), (4, 8)) == []
    [objection] = Battle(board, rules=HouseRules(artillery_needs_sight=True)).check_fire((4, 4), (4, 8))
    assert objection.message == "The line is blocked by the woods at (4, 6)."
    assert objection.where.centroid.coords[0] == pytest.approx(board.grid.centre((4, 6)))


@pytest.mark.parametrize(("neighbour", "rules"), [("infger", ["Close assault"]), ("infus", []), ("plnger", [])])
def test_a_unit_next_to_an_enemy_cannot_fire_further_off(neighbour, rules):
    battle = Battle(board_of(gunus=[(4, 4)], **{neighbour: [(3, 3)]}))
    assert [objection.rule for objection in battle.check_fire((4, 4), (4, 8))] == rules
    assert ((3, 3) in battle.field_of_fire((4, 4)).dice) == (neighbour == "infger")


def test_the_field_of_fire_is_the_hexes_without_objections():
    battle = memoir.example()
    battle.do(memoir.SetTime("dawn"))
    for at in [(1, 19), (5, 9), (2, 12)]:
        open_to_fire = {target for target in battle.board.grid.hexes if not battle.check_fire(at, target)}
        assert set(battle.field_of_fire(at).dice) == open_to_fire


def test_a_hex_may_be_a_numpy_array():
    battle, (here, there) = Battle(board_of(tankus=[(4, 4)], infger=[(4, 8)])), np.array([(4, 4), (4, 8)])
    assert battle.board.sees(here, there)
    assert battle.field_of_fire(here).dice[4, 8] == 3
    assert battle.fire_odds(here, there)[3] == Fraction(3, 6) ** 3
    assert len(battle.scene(here, there).marks) == len(battle.scene((4, 4), (4, 8)).marks)
    assert battle.do(Move(here, there + 2)).entry.line == "Moved the Allied armour from (4, 4) to (6, 10)."


def test_there_are_no_odds_of_a_shot_that_is_barred_or_at_nothing():
    battle = Battle(board_of(tankus=[(4, 4)], infger=[(4, 8)]), start="night")
    for target, cause in {(4, 8): "visibility is 1", (4, 6): r"no unit at \(4, 6\)"}.items():
        with pytest.raises(kit.Illegal, match=cause):
            battle.fire_odds((4, 4), target)


@pytest.mark.parametrize(("name", "figures", "faces"), [("infger", 4, 3), ("tankger", 3, 2), ("gunger", 2, 1)])
def test_each_arms_figures_and_the_faces_that_hit_it(name, figures, faces):
    battle = Battle(board_of(tankus=[(4, 4)], **{name: [(4, 6)]}))
    assert battle.fire_odds((4, 4), (4, 6)).mean() == Fraction(3 * faces, 6)
    battle.do(Losses((4, 6)))
    assert battle.board.units[4, 6].figures == figures - 1


@pytest.mark.parametrize(
    ("tiles", "infantry", "armour"),
    [
        ("woods hedgerow pjungle palmtrees bunker fortress wruins buildings wvillage whillforest", 2, 1),
        ("oasis hills sand ptrenches roadblock", 2, 2),
        ("mountain", 1, 1),
        ("highground river wire hedgehog bridge road", 3, 3),
    ],
)
def test_the_dice_after_each_terrain(tiles, infantry, armour):
    for tile in tiles.split():
        for name, dice in {"infus": infantry, "tankus": armour, "gunus": 3}.items():
            battle = Battle(board_of(infger=[(4, 6)], **{name: [(4, 4)], tile: [(4, 6)]}))
            assert battle.field_of_fire((4, 4)).dice[4, 6] == dice
            assert battle.fire_odds((4, 4), (4, 6)).mean() == Fraction(dice, 2)


@pytest.mark.parametrize(
    ("tiles", "dice"),
    [
        ({"hills": [(4, 4), (4, 6)]}, 3),
        ({"mountain": [(4, 4)], "hills": [(4, 6)]}, 3),
        ({"hills": [(4, 4)], "mountain": [(4, 6)]}, 1),
        ({"hills": [(4, 6)], "bunker": [(4, 6)], "sand": [(4, 6)]}, 1),
        ({"buildings": [(4, 4)]}, 1),
        ({"buildings": [(4, 4)], "woods": [(4, 6)]}, 1),
        ({"wruins": [(4, 4)]}, 3),
    ],
)
def test_armour_loses_only_the_largest_reduction_and_a_heights_only_from_below(tiles, dice):
    assert Battle(board_of(tankus=[(4, 4)], **tiles)).field_of_fire((4, 4)).dice[4, 6] == dice


def test_terrain_can_leave_no_dice():
    battle = Battle(board_of(infus=[(4, 4)], woods=[(4, 10)]))
    assert (4, 10) not in battle.field_of_fire((4, 4)).dice
    [objection] = battle.check_fire((4, 4), (4, 10))
    assert objection.message == "The Allied infantry has 0 dice at (4, 10) (1, less 1 for the woods)."


@pytest.mark.parametrize(
    ("unit", "figures"),
    [
        ({"name": "tank2ger", "badge": "badge4"}, 4),
        ({"name": "inf2us", "badge": "badge2"}, 4),
        ({"name": "inf2us", "badge": "badge3"}, 3),
        ({"name": "infru", "badge": "badge30"}, 3),
        ({"name": "infru", "badge": "badge26"}, 1),
        ({"name": "infger", "badge": "badge27"}, 1),
        ({"name": "tank2ger", "nbr_units": "2"}, 2),
    ],
)
def test_a_special_units_figures_and_its_mark(unit, figures):
    Path("special.m44").write_bytes(m44({"row": 4, "col": 4, "unit": unit}))
    battle = Battle(memoir.read_scenario("special.m44"))
    assert "special forces" in [role.name for role in battle.scene().legend]
    battle.do(Move((4, 4), (4, 6)))
    for _ in range(figures):
        assert battle.medals == (0, 0)
        battle.do(Losses((4, 6)))
    assert not battle.board.units


def test_a_format_1_save_gets_its_badges_and_the_corrected_blockers():
    saved = json.loads(SAVE.read_bytes())
    for state in (saved["start"], saved["state"]):
        source = json.loads(state["board"]["source"])
        for hexagon in source["board"]["hexagons"]:
            hexagon.get("unit", {})["badge"] = "badge26"
        state["board"]["source"] = json.dumps(source)
    Path("old.json").write_text(json.dumps(saved))
    battle = kit.load("old.json")
    assert len(battle.history()) == battle.position + 1
    assert {unit.special for unit in battle.board.units.values() if unit.origin} == {"snipers"}
    assert battle.state.rules.standing("blocks_sight") == "published"


def test_house_rules_change_who_fires_how_far_and_what_hits():
    board = board_of(vehus=[(4, 4)], gunger=[(4, 2), (4, 8)])
    rules = HouseRules(dice_vehicle=(2, 1), must_close_assault=False, hit_by={"artillery": "star"})
    assert Battle(board, rules=rules).fire_odds((4, 4), (4, 8))[1] == Fraction(2, 6)
    assert Battle(rules=HouseRules(air_check_downs="infantry")).air_risk(terrain=1) == Fraction(2, 6)


def test_house_rules_change_an_air_checks_dice_and_its_medal():
    battle = Battle(
        board_of(plnus=[(4, 4)], infger=[(4, 6)]), rules=HouseRules(air_check_dice=2, medal_for_downing=False)
    )
    battle.do(AirCheck((4, 4)), [FLAG, GRENADE])
    assert (battle.state.planes, battle.medals) == ([], (0, 0))


def test_a_house_rule_counts_enemy_planes_in_an_air_check():
    board = board_of(plnus=[(4, 4), (4, 6)], plnger=[(3, 3)])
    assert Battle(board, rules=HouseRules(air_check_planes=True)).air_risk((4, 4)) == Fraction(1, 6)


def test_a_plane_enters_only_in_good_light():
    battle = Battle(start="late afternoon")
    battle.do(Place("allied plane", (4, 4)))
    battle.do(EndTurn())
    with pytest.raises(kit.Illegal, match="Visibility is 4; a plane needs 5"):
        battle.do(Place("axis plane", (4, 8)))
    battle.do(Move((4, 4), (4, 8)))
    assert battle.board.units[4, 8].name == "plnus"


@pytest.mark.parametrize("medal", [False, True])
def test_darkness_sends_planes_home(medal):
    battle = Battle(board_of(plnus=[(4, 4)]), start="sunset", rules=HouseRules(medal_for_darkness=medal))
    battle.do(EndTurn())
    assert battle.board.units
    assert "Darkness sends 1 plane home" in battle.do(EndTurn()).entry.line
    assert (battle.board.units, battle.medals) == ({}, (0, medal))


@pytest.mark.parametrize(("time", "extra"), [("afternoon", 0), ("midday", 0), ("sunset", 1), ("twilight", 2)])
def test_an_air_check_counts_terrain_enemies_and_darkness(time, extra):
    battle = Battle(board_of(plnus=[(4, 4)], infger=[(4, 6), (4, 8)], infus=[(4, 2)], plnger=[(3, 3)]), start=time)
    check, count = AirCheck((4, 4), terrain=1), 2 + extra
    risk = 1 - Fraction(5, 6) ** count
    assert battle.air_risk((4, 4), terrain=1) == battle.odds(check, lambda state: state.downed)[1] == risk
    battle.do(check, [FLAG] * count)
    assert (4, 4) in battle.board.units
    assert "is downed. A medal for the Axis" in battle.do(check, [FLAG] * (count - 1) + [GRENADE]).entry.line
    assert (4, 4) not in battle.board.units


def test_an_air_check_needs_no_plane_on_this_board():
    battle = Battle(start="twilight")
    assert "3 dice (assumed): the plane is downed" in battle.do(AirCheck(enemies=1), [1, GRENADE, 2]).entry.line
    with pytest.raises(kit.Illegal, match="no plane may stay below 3"):
        Battle(start="evening").air_risk()


def test_the_last_figure_is_a_medal():
    battle = Battle(board_of(tankger=[(4, 4)]))
    battle.do(Losses((4, 4), 2))
    battle.do(Losses((4, 4), -1))
    assert battle.board.units[4, 4].figures == 2
    battle.do(Losses((4, 4), 5))
    assert (battle.board.units, battle.medals) == ({}, (1, 0))


def test_a_tile_is_placed_turned_moved_and_taken_off():
    battle = Battle()
    for action in (
        Place("Town", (4, 4)),
        Place("roadcurve", (4, 4), orientation=6),
        Rotate((4, 4)),
        Move((4, 4), (0, 0), slot="terrain"),
    ):
        battle.do(action)
    [(at, tile)] = battle.board.terrain.items()
    assert (at, tile.name, tile.orientation) == ((0, 0), "roadcurve", 1)
    battle.do(Remove((0, 0), slot="terrain"))
    assert battle.board == memoir.Board()


@pytest.mark.parametrize(
    ("action", "cause"),
    [
        (Move((5, 9), (5, 5)), "Allied infantry at .* is in the way"),
        (Move((5, 9), (9, 9)), "off the board"),
        (Move((8, 0), (8, 2)), r"no unit at \(8, 0\)"),
        (Place("wods", (0, 0)), "Did you mean 'woods'"),
        (Place("woods", (0, 1)), "is no hex"),
        (AirCheck((5, 9)), "not a plane"),
        (Rotate((5, 9), slot="unit"), "no facing"),
        (Losses((5, 9), -12), "the limit is 12"),
    ],
)
def test_a_meaningless_action_is_refused_even_to_an_umpire(action, cause):
    with pytest.raises(kit.Illegal, match=cause):
        memoir.example().do(action, override=True)


def test_the_kept_save_opens_and_steps_back():
    battle = kit.load(SAVE)
    assert battle.board.name == "Last Light"
    assert {type(step.action) for step in battle.steps} == set(Battle.actions)
    battle.goto(1)
    assert battle.state.cycle == "random"


def actions(battle):
    hexes = st.sampled_from([*battle.board.grid.hexes, (9, 1)])
    taken = st.sampled_from([piece.at for piece in battle.board.pieces] or [(0, 0)])
    planes = st.sampled_from([None, *(plane.at for plane in battle.state.planes)])
    return st.one_of(
        st.just(EndTurn()),
        st.builds(Place, st.sampled_from([*SLOTS, *UNITS]) | st.just("axis plane"), hexes),
        st.builds(Move, taken, hexes, slot=slots),
        st.builds(Rotate, taken),
        st.builds(Remove, taken, slot=slots),
        st.builds(Losses, taken, st.integers(-2, 4)),
        st.builds(AirCheck, planes, terrain=st.integers(0, 2)),
        st.builds(
            memoir.SetTime,
            st.sampled_from([None, "night", "sunset"]),
            cycle=st.sampled_from([None, "fixed", "random", "night", "reversed"]),
        ),
        st.builds(lambda first: AmendRules({"chart": CHART[first:]}), st.integers(0, 9)),
    )


test_promises = promises_test(
    st.builds(memoir.example, st.integers(0, 99)), actions, steps=20, examples=10, odds_of=(EndTurn, AirCheck)
)
