from dataclasses import replace

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import kit
from kit.games.flames_of_war import Force, Platoon, chart
from kit.games.flames_of_war.fort import fort_piece
from tests.games.flames_of_war.raids import JEEP, RIFLES, causes, piece


def new_raid(first="raiding", second="garrison", table=None, **options):
    scouts = [Platoon("Scouts", [JEEP] * 3, 300), Platoon("Guide", [JEEP], 20, independent=True)]
    forces = Force("One", scouts, first), Force("Two", [Platoon("Guards", [RIFLES] * 4, 600)], second)
    return chart.Raid(table or kit.Table(72, 48), forces, **options)


def at_stage(stage, **options):
    raid = new_raid(**options)
    while raid.state.stage != stage:
        raid.do(raid.suggestion())
    return raid


@pytest.mark.parametrize(
    ("types", "dice", "attacker"),
    [
        (("raiding", "garrison"), [], "One"),
        (("other", "raiding"), [], "Two"),
        (("garrison", "other"), [], "Two"),
        (("raiding", "raiding"), [2, 5], "Two"),
        (("garrison", "garrison"), [6, 5], "One"),
        (("other", "other"), [1, 2], "Two"),
    ],
)
def test_the_raid_rule(types, dice, attacker):
    raid = new_raid(*types)
    raid.do(chart.RollOff(), dice)
    assert (raid.state.force("attacker").name, raid.state.stage) == (attacker, "points")


def test_a_tied_roll_off_is_rolled_again():
    raid = new_raid("raiding", "raiding")
    assert "tie" in raid.do(chart.RollOff(), [4, 4]).entry.line
    assert raid.state.stage == "who attacks"


def test_careful_planning():
    raid = at_stage("points")
    assert causes(raid, chart.DeclarePoints(700)) == ""
    assert "1 too many" in causes(raid, chart.DeclarePoints(701))
    raid.do(chart.DeclarePoints(299))
    assert "One has 320 points, 21 too many" in causes(raid, chart.EndStep())
    assert "Two has 600 points, 2 too many" in causes(raid, chart.EndStep())
    raid.do(chart.DeclarePoints(320))
    assert causes(raid, chart.EndStep()) == ""


def test_forces_need_platoons_and_names_that_are_unique_within_a_side():
    raid = at_stage("forces")
    clash = replace(raid.state.forces[1], platoons=[Platoon("scouts 2", [JEEP])])
    assert causes(raid, chart.Muster(2, clash)) == ""
    with pytest.raises(kit.Illegal, match="Two platoons or teams are called"):
        replace(clash, platoons=[*clash.platoons, Platoon("Scouts", [JEEP] * 2)])
    raid.do(chart.Muster(1, Force("One", [], "raiding")))
    assert "no platoon to raid with" in causes(raid, chart.EndStep())


def test_the_players_alternate_placing_six_hazards_before_other_terrain():
    raid, wood = at_stage("hazards"), chart.PlaceTerrain(piece("wood", 1, 1, 5, 5))
    assert "go down first" in causes(raid, wood)
    assert "place 6 more" in causes(raid, chart.EndStep())
    steps = [raid.do(chart.PlaceHazard(piece("oasis", x, 10, x + 4, 14))) for x in range(10, 40, 5)]
    assert [step.entry.line.split()[1] for step in steps] == ["attacker", "defender"] * 3
    assert "All six are down" in causes(raid, chart.PlaceHazard(piece("oasis", 50, 10, 54, 14)))
    assert causes(raid, wood) == ""


def test_a_spare_hazard_is_defined_in_the_set_up_and_scores_nothing():
    pieces = [piece("oasis", x, 10, x + 4, 14, name=f"Bir {x}") for x in range(10, 50, 5)]
    raid = at_stage("hazards", table=kit.Table(72, 48, pieces=pieces))
    assert "no oasis result called" in causes(raid, chart.Define("Bir 40", "flooding"))
    raid.do(chart.Define("Bir 40", "Fresh Water"))
    raid.do(chart.EndStep(), dice=[1])
    raid.set_up()
    assert [raid.state.finding(name) for name in ("Bir 35", "Bir 40", "Bir 45")] == [None, "fresh water", "destroyed"]
    assert "not one of the mission's hazards" in causes(raid, chart.Chart("Bir 40"))


def test_gaps_and_buildings_can_be_moved_within_the_rules():
    raid = at_stage("hazards")
    raid.do(chart.PlaceHazard(piece("wadi", 10, 10, 30, 14, name="Wadi")))
    raid.do(chart.Shift("Wadi", (3, 0.4), part=2))
    assert raid.state.table["Wadi"].parts[2].shape.bounds[::2] == pytest.approx((22, 24))
    assert '12.5" of unbroken bank' in causes(raid, chart.Shift("Wadi", (0.5, 0), part=2))
    raid.do(chart.PlaceHazard(piece("village", 40, 20, 48, 28, name="Bled")))
    assert "apart" in causes(raid, chart.Shift("Bled", (0, 6), part=0))
    raid.do(chart.Shift("Bled", (0, 1.5), part=0))
    village = raid.state.table["Bled"]
    assert all(village.shape.covers(house) for house in village.shapes_of("building"))


def test_a_table_with_a_misplaced_hazard_is_not_ready():
    raid = new_raid(table=kit.Table(72, 48, pieces=[piece("oasis", 3, 20, 7, 24)]))
    with pytest.raises(kit.Illegal, match='3" from the west edge'):
        raid.set_up()


def test_the_escape_edge_is_a_short_one():
    raid = at_stage("escape edge")
    assert [causes(raid, chart.ChooseEdge(edge)) == "" for edge in ("North", "East", "South", "West")] == [0, 1, 0, 1]


@pytest.mark.parametrize(("face", "east", "north"), [(1, 0, 1), (2, 1, 1), (3, 1, 0), (4, 0, 0)])
def test_random_deployment(face, east, north):
    raid = at_stage("deployment")
    raid.do(chart.RandomDeployment(), [face])
    assert {(stand.at[0] > 36, stand.at[1] > 24) for stand in raid.state.teams("Scouts")} == {(east, north)}
    assert "outside the" in causes(raid, chart.Deploy("Scouts", (4 if east else 68, 4)))
    assert not raid.state.on_table("defender")


def test_the_owners_choice_is_one_quarter_and_an_independent_team_stays_in_command():
    raid = at_stage("deployment")
    raid.do(chart.RandomDeployment(), [5])
    raid.do(chart.Deploy("Scouts", (36, 4)))
    assert "straddles" in causes(raid, chart.EndStep())
    raid.do(chart.Deploy("Scouts", (4, 4), turn=90))
    assert "Guide is" in causes(raid, chart.EndStep())
    raid.do(chart.Deploy("Guide", (8, 4)))
    assert causes(raid, chart.EndStep()) == ""


def test_a_house_rule_starts_one_platoon_in_a_fort():
    raid = at_stage("deployment", table=kit.Table(72, 48, pieces=[fort_piece((18, 36))]))
    assert "fort_garrison" in causes(raid, chart.Garrison("Guards"))
    raid.do(chart.AmendRules({"Fort garrison": True}))
    raid.do(chart.Garrison("Guards"))
    raid.do(chart.RandomDeployment(), [1])
    raid.set_up()
    inside = raid.state.table["Desert Fort"].shape
    assert {s.platoon for s in raid.state.on_table() if inside.intersects(raid.state.base(s))} == {"Guards"}


@settings(max_examples=12)
@given(st.integers(0, 10_000), st.sampled_from([kit.Table(72, 48), kit.Table(180, 120, "cm"), kit.Table(48, 48)]))
def test_a_random_set_up_reaches_turn_one_legally(seed, table):
    raid = chart.Raid(table, chart.example().state.forces, seed=seed)
    raid.set_up()
    state = raid.state
    assert (state.moment, len(state.uncharted)) == ("Turn 1, attacker, movement step", 6)
    assert not any(chart.check_hazard(state.table, hazard) for hazard in state.table)
    assert len(state.on_table()) == sum(len(platoon.teams) for platoon in state.forces[0].platoons)


def test_a_table_with_no_room_says_so():
    with pytest.raises(kit.Illegal, match="No room"):
        new_raid(table=kit.Table(24, 24)).set_up()
    with pytest.raises(kit.Illegal, match=r'nowhere 2\.5" across on the table of 18" × 18"'):
        new_raid(table=kit.Table(18, 18))


def test_an_unknown_kind_of_terrain_gets_a_suggestion():
    with pytest.raises(kit.Illegal, match="Did you mean 'wood'"):
        new_raid(table=kit.Table(72, 48, pieces=[piece("woods", 1, 1, 5, 5)]))


@pytest.mark.parametrize("seed", range(8))
def test_a_small_raid_set_up_at_random_takes_a_platoon_that_it_can_afford(seed):
    raid = chart.example(seed)
    raid.do(chart.RollOff())
    raid.do(chart.DeclarePoints(150))
    raid.set_up()
    assert raid.state.force("attacker").points == 135


def test_a_hazard_too_near_the_edge_is_the_spare_and_a_spare_village_arms_itself():
    pieces = [piece("village", 1, 1, 9, 9, name="Bled"), *(piece("oasis", x, 10, x + 4, 14) for x in range(10, 40, 5))]
    raid = at_stage("hazards", table=kit.Table(72, 48, pieces=pieces))
    raid.do(chart.Define("Bled", "hostile"))
    raid.set_up()
    assert {stand.platoon for stand in raid.state.on_table("defender")} == {"Bled villagers"}


def test_arguments_in_the_wrong_order_are_named():
    with pytest.raises(kit.Illegal, match="first argument should be a Table"):
        chart.check_hazard(piece("oasis", 20, 20, 24, 24), kit.Table(72, 48))
