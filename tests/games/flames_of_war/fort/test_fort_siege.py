"""The sheet's rules for the fort in play. It stands from (23, 17) to (37, 31), with its door to the south."""

from contextlib import suppress
from dataclasses import replace
from fractions import Fraction
from math import comb
from pathlib import Path

import numpy as np
import pytest
import shapely
from hypothesis import strategies as st

import kit
from kit.games.flames_of_war import Force, Platoon, Team, fort
from kit.games.flames_of_war.combat.assault import kill_odds
from kit.games.flames_of_war.combat.gunnery import View, view_of
from tests.outside import ROOT
from tests.promises import promises_test

TEAMS = {
    "rifles": Team("Rifles", "infantry"),
    "mg": Team("MG", "man-packed gun"),
    "gun": Team("Gun", "light gun", base="large"),
    "tank": Team("Tank", "fully-tracked", armour=5, weapon="gun"),
    "truck": Team("Truck", "half-tracked"),
    "horse": Team("Horse", "cavalry"),
}
FOOT = 17 - 16 / 25.4  # where a rifle team stands against the south wall
FAR, COURTYARD = ("rifles", (60, 5)), ("rifles", (30, 27))


def siege(attackers, defenders, step="movement", ruined=(), specialists=None, turn="attacker", **rules):
    """Teams are (sort, place) or (sort, wall, level, near), in platoons of one, A1.. and D1.., or lists of several."""
    sides = {"A": attackers, "D": defenders}
    listed = {
        f"{side}{n}": each if isinstance(each, list) else [each]
        for side in sides
        for n, each in enumerate(sides[side], 1)
    }
    platoons = {name: Platoon(name, [TEAMS[team[0]] for team in teams]) for name, teams in listed.items()}
    forces = [Force(side, [each for name, each in platoons.items() if name[0] == side]) for side in sides]
    table = kit.Table(72, 48, pieces=[fort.fort_piece((30, 24), 270, ruined=ruined)])
    game = fort.Siege(table, forces, specialists=specialists, rules=fort.HouseRules(**rules))
    game.do(fort.EndStep())
    names = [
        (name, team)
        for platoon, teams in listed.items()
        for name, team in zip(platoons[platoon].team_names, teams, strict=True)
    ]
    for number, (name, _) in enumerate(names):
        game.do(fort.Deploy(name, (3 + 3 * number, 45), turn=90 - game.state.stand(name).facing), override=True)
    for name, (_, to, *post) in names:
        game.do(
            fort.Deploy(name, to, level=post[0] if post else None, near=post[1] if post[1:] else None), override=True
        )
    game.do(fort.EndStep(), override=True)
    while game.state.side != turn or not game.state.phase.startswith(step):
        game.do(fort.EndStep())
    return game


def why_not(game, action):
    return " ".join(map(str, game.objections(action)))


def post(game, name):
    return game.teams.loc[name, "post"]


def chance(game, action, hoped):
    return game.odds(action, hoped).chance(bool)


@pytest.mark.parametrize(
    ("sort", "places"),
    [
        ("rifles", {"wall above", "tower above", "wall below", "tower below"}),
        ("mg", {"tower above", "wall below", "tower below"}),
        ("gun", {"wall below", "tower below"}),
        ("tank", set()),
        ("horse", set()),
    ],
)
def test_who_may_stand_where(sort, places):
    game = siege([FAR], [(sort, (30, 24))])
    game.undo()
    sections, levels = {"wall": "north wall", "tower": "north-east tower"}, {"above": "battlements", "below": "ground"}
    allowed = {
        f"{s} {v}"
        for s in sections
        for v in levels
        if not game.objections(fort.Deploy("D1", sections[s], level=levels[v]))
    }
    assert allowed == places
    assert bool(game.objections(fort.Deploy("D1", (30, 30), level="battlements"))) == ("wall above" not in places)


def test_room_follows_from_the_bases():
    game = siege([FAR], [[("rifles", (26.5 + 2 * n, 24)) for n in range(5)]])
    game.undo()
    # A base is 1.97" by 1.26". A wall is 8" by 2", or two lengths of 3" beside the door; a tower is 3" square.
    rooms = [
        game.room(*where, TEAMS["rifles"])
        for where in [
            ("north wall", "ground"),
            ("south wall", "ground"),
            ("south wall", "battlements"),
            ("north-east tower", "battlements"),
        ]
    ]
    assert rooms == [4, 2, 4, 2]
    assert "room for 4 of these 5 teams" in why_not(game, fort.Deploy("D1", "north wall"))
    for number, level in enumerate(["ground", "battlements"], 1):
        game.do(fort.Deploy(f"D1 {number}", (27, 30), level=level))
    assert game.state.stand("D1 1").at == pytest.approx(game.state.stand("D1 2").at, abs=0.1)


def test_the_interior_is_the_defenders_deployment_area():
    game = siege([FAR], [COURTYARD])
    game.undo()
    assert not game.objections(fort.Deploy("D1", (30, 22)))
    assert "outside the fort" in why_not(game, fort.Deploy("D1", (30, 10)))
    assert "outside the attacker's area" in why_not(game, fort.Deploy("A1", (30, 22)))


@pytest.mark.parametrize(
    ("door", "sort", "through"),
    [
        ("shut", "tank", Fraction(1, 2)),
        ("shut", "truck", None),
        ("shut", "rifles", None),
        ("shut", "mg", None),
        ("open", "truck", 1),
        ("open", "rifles", 1),
        ("broken", "truck", Fraction(1, 2)),
        ("broken", "rifles", 1),
    ],
)
def test_the_door_to_an_enemy(door, sort, through):
    game = siege([(sort, (30, 15.5))], [FAR if door == "open" else COURTYARD])
    game.restore(replace(game.record(), state=replace(game.state, door_broken=door == "broken")))
    move = fort.Move("A1", (30, 19.2))
    assert game.door == door
    if through is None:
        assert "shut door" in why_not(game, move)
    else:
        assert (
            chance(game, move, lambda after: after.stand("A1").at == (30, 19.2) and not after.stand("A1").bogged)
            == through
        )


def test_leaving_abandoning_and_retaking():
    game = siege([("rifles", (33, 14))], [("truck", (30, 22))], turn="defender")
    assert not game.do(fort.Move("D1", (30, 11))).throws
    assert (game.holder, game.door) == (None, "open")
    game.do(fort.EndTurn())
    game.do(fort.Move("A1", (30, 18.2)))
    assert (game.holder, game.door) == ("attacker", "shut")
    game.do(fort.EndTurn())
    assert "shut door" in why_not(game, fort.Move("D1", (30, 22)))


def test_walls_keep_teams_in_and_a_ruin_is_difficult_going():
    game = siege([FAR], [("rifles", "west wall", "ground"), ("truck", (30, 28))], ruined=["rear"], turn="defender")
    assert "only by the door or a ruined wall" in why_not(game, fort.Move("D1", (21, 27)))
    assert chance(game, fort.Move("D2", (30, 31.9)), lambda after: after.stand("D2").bogged) == Fraction(1, 6)


def test_moving_along_the_walls_at_the_double_keeps_a_team_concealed():
    game = siege([FAR], [("rifles", "west wall", "battlements", (23, 27)), ("rifles", (30, 24))], turn="defender")
    move = fort.Move("D1", "north wall", near=(32, 31))
    assert "too far" in why_not(game, move)
    game.do(replace(move, double=True))
    game.do(fort.Move("D2", "east wall", near=(37, 24), double=True))
    game.do(fort.EndTurn())
    assert post(game, "D1") == "north wall, battlements"
    assert game.cover("D1", against="inside") == (True, False)
    assert game.cover("D2", against="inside") == (False, False)


def test_changing_level_and_no_digging():
    game = siege([FAR], [("rifles", "west wall", "ground"), COURTYARD], turn="defender")
    game.do(fort.Move("D1", level="battlements"))
    assert post(game, "D1") == "west wall, battlements"
    assert "stone floor" in why_not(game, fort.DigIn("D2"))


def test_seeing_cover_and_going_to_ground():
    defenders = [
        ("rifles", "south wall", "ground"),
        ("rifles", "north wall", "battlements"),
        ("rifles", (27, 24)),
        ("gun", "north wall", "ground"),
    ]
    game = siege([("rifles", (27, 8)), ("rifles", (27, 40)), ("rifles", (33, 24))], defenders)
    seen = {(a, d) for a in ("A1", "A2") for d in ("D1", "D2", "D3", "D4") if game.sees(a, d).seen}
    assert seen == {("A1", "D1"), ("A1", "D2"), ("A2", "D2"), ("A2", "D4")}
    assert all(game.sees(d, a).seen for a, d in seen)
    assert not game.sees("A1", "A2").seen
    assert game.sees("A1", "D1")[:3] == (True, True, True)
    assert [game.sees("A3", d).bulletproof for d in ("D1", "D2", "D3")] == [False] * 3
    assert {game.cover("D3", against=against) for against in ("inside", "bombardment", "aircraft")} == {(False, False)}
    assert [game.gone_to_ground(d) for d in ("D1", "D2", "D3")] == [False, False, True]
    assert (game.may_bombard("D4"), game.may_bombard("D3")) == (False, True)
    # Trained 3+, Concealed 4+; then a failed 3+ save and a Firepower 6.
    assert game.fire_odds("A1", "D1").destroyed[1] == Fraction(1, 2) * Fraction(1, 3) * Fraction(1, 6)


@pytest.mark.parametrize(("rule", "port"), [(False, "gun port"), (True, "rifle port")])
def test_a_house_rule_puts_man_packed_guns_at_rifle_ports(rule, port):
    game = siege([FAR], [("mg", "north wall", "ground")], man_packed_at_rifle_ports=rule)
    assert post(game, "D1") == f"north wall, ground level, at a {port}"


@pytest.mark.parametrize(("rule", "broken"), [(False, Fraction(1, 2)), (True, Fraction(1, 2) * Fraction(7, 9))])
def test_a_house_rule_has_the_garrison_fire_on_a_team_at_the_door(rule, broken):
    """One rifle hits on 3+, and the save is 3+, so two teams in nine fall."""
    game = siege([("rifles", (30, FOOT))], [("rifles", "south wall", "battlements")], "assault", door_draws_fire=rule)
    assert chance(game, fort.BreakDoor("A1"), lambda after: after.door_broken) == broken
    if rule:
        assert game.do(fort.BreakDoor("A1"), [3, 2]).entry.line.endswith("from the door. Destroyed: A1.")


def test_a_team_that_shoots_is_no_longer_lying_low():
    game = siege([("rifles", (27, 8))], [("rifles", "south wall", "ground")], step="shooting", turn="defender")
    assert game.cover("D1", against="inside").concealed
    game.do(fort.Shoot("D1", "A1"), [1])
    game.do(fort.EndTurn())
    assert (game.cover("D1", against="inside").concealed, game.cover("D1").concealed) == (False, True)


def test_a_team_needs_its_own_kind_of_port():
    game = siege([("rifles", (45, 24))], [("rifles", "east wall", "ground")], step="shooting", turn="defender")
    stand = game.state.stand("D1")

    def at(x, y, base):
        there = replace(stand, at=(x, y), team=Team("Rifles", "infantry", base=base))
        game.restore(replace(game.record(), state=game.state.with_stands([there])))
        return game.sees("A1", "D1").seen, not game.objections(fort.Shoot("D1", "A1"))

    # The east wall has a gun port at y = 26, between rifle ports at 24.67 and 27.33.
    assert [at(36.5, 24.7, "small"), at(36.5, 26, "small"), at(35.5, 24.7, "small")] == [
        (True, True),
        (True, False),
        (False, False),
    ]


def test_the_floor_is_seen_through_a_ruin_but_not_a_shut_door():
    game = siege([("rifles", (30, 40)), ("rifles", (30, 8)), ("rifles", (40, 40))], [COURTYARD], ruined=["rear"])
    assert [game.sees(a, "D1")[:3] for a in ("A1", "A2", "A3")] == [(True, False, False), *[(False, False, False)] * 2]


@pytest.mark.parametrize("arc", [180, 90])
def test_the_field_of_fire_is_where_the_rule_allows_a_shot(arc):
    defenders = [("rifles", "south wall", "ground"), ("gun", "north-east tower", "ground"), COURTYARD]
    game = siege([FAR], defenders, ruined=["rear"], port_arc=arc)
    state, field, dead = game.state, game.field_of_fire(), game.dead_ground()
    for x, y in np.random.default_rng(1).uniform((5, 1), (60, 47), (150, 2)).tolist():
        spot, target = shapely.Point(x, y), replace(state.stand("A1"), at=(x, y))
        if state.plan.holds((x, y)) or field.boundary.distance(spot) < 1.2:  # range is to the base, not its centre
            continue
        shots = [view_of(state, state.stand(name), target) for name in ("D1", "D2", "D3")]
        assert field.covers(spot) == any(isinstance(shot, View) for shot in shots)
        assert dead.covers(spot) == (not field.covers(spot) and state.plan.square.distance(spot) < 16)
    assert dead.area > 100


def test_scaling():
    climbers = [("rifles", (27, FOOT)), ("rifles", (33, FOOT)), ("mg", (24.5, FOOT)), ("rifles", (30, 14))]
    game = siege(climbers, [COURTYARD], specialists={"A2": "mountaineers"})
    assert chance(game, fort.ScaleWall("A1"), lambda after: "A1" in after.aloft) == Fraction(1, 2)
    assert not game.do(fort.ScaleWall("A2")).throws
    assert post(game, "A2") == "south wall, battlements"
    assert (game.holder, game.door) == ("defender", "shut")
    assert "Only infantry" in why_not(game, fort.ScaleWall("A3"))
    assert "foot of a wall" in why_not(game, fort.ScaleWall("A4"))
    game.do(fort.Move("A4", "south wall"))
    assert "next turn" in why_not(game, fort.ScaleWall("A4"))
    game.do(fort.ScaleWall("A1"), [3])
    assert "next turn" in why_not(game, fort.ScaleWall("A1"))


@pytest.mark.parametrize(("gap", "may"), [(2, False), (2.01, True)])
def test_nobody_scales_with_an_enemy_within_two_inches(gap, may):
    game = siege([("rifles", (30, FOOT))], [("rifles", (30, 17 + gap + 16 / 25.4))])
    assert (not game.objections(fort.ScaleWall("A1"))) == may


def test_a_bunker_buster_hits_both_levels_of_one_wall():
    defenders = [
        ("rifles", "south wall", "ground"),
        ("rifles", "south wall", "battlements"),
        ("rifles", "south-east tower", "ground"),
    ]
    game = siege(
        [("tank", (27, 8)), ("tank", (33, 8))], defenders, step="shooting", specialists={"A1": "Bunker Buster"}
    )
    # Each of two dice hits on 4+; each hit kills each team on a failed 3+ save and a 4+ Firepower test.
    kill = Fraction(1, 3) * Fraction(1, 2)
    both = Fraction(1, 2) * kill**2 + Fraction(1, 4) * (1 - (1 - kill) ** 2) ** 2
    odds = game.fire_odds("A1", "D1")
    assert (odds.destroyed[2], list(odds.hits)) == (both, [0, 2, 4])
    assert odds.destroyed == game.odds(fort.Shoot("A1", "D1"), lambda after: 5 - len(after.on_table()))
    assert list(game.fire_odds("A2", "D1").destroyed) == [0, 1]


@pytest.mark.parametrize(
    ("sort", "rating", "odds"), [("rifles", (), 0.5), ("rifles", "pioneers", 0.75), ("tank", (), 0.5)]
)
def test_breaking_the_door(sort, rating, odds):
    game = siege([(sort, (30, 14))], [COURTYARD], specialists={"A1": rating})
    for action in (fort.Move("A1", "door"), fort.EndStep(), fort.EndStep()):
        game.do(action)
    assert chance(game, fort.BreakDoor("A1"), lambda after: after.door == "broken") == odds
    assert chance(game, fort.BreakDoor("A1"), lambda after: after.stand("A1").bogged) == (sort == "tank") / 2


def test_who_may_break_the_door():
    game = siege([("rifles", (29, FOOT)), ("rifles", (31, FOOT)), ("truck", (30, 12))], [COURTYARD], step="assault")
    assert "is neither" in why_not(game, fort.BreakDoor("A3"))
    assert "not adjacent" in why_not(game, fort.BreakDoor("A3"))
    game.do(fort.Pin("A2"))
    assert "is pinned down" in why_not(game, fort.BreakDoor("A2"))
    game.do(fort.BreakDoor("A1"), [1])
    assert "must wait a turn" in why_not(game, fort.BreakDoor("A2"))


def test_shooting_at_the_door():
    busters = [("tank", (30, 5)), ("tank", (50, 5)), ("tank", (40, 20))]
    rated = dict.fromkeys(["A1", "A2", "A3"], "bunker buster")
    game = siege([*busters, ("tank", (33, 8))], [COURTYARD], step="shooting", specialists=rated)
    assert chance(game, fort.ShootDoor("A1"), lambda after: after.door_broken) == Fraction(1, 2)
    for team, why in {"A2": 'within 16"', "A3": "can't see the door", "A4": "Only a Bunker Buster"}.items():
        assert why in why_not(game, fort.ShootDoor(team))


def assaulted(defenders, attackers=(("rifles", (27, 14)),)):
    """The siege once A1 has charged D1, and every shot has missed."""
    game = siege([list(attackers)], defenders, step="assault")
    for count in range(40):  # until it has just the dice that it needs
        with suppress(kit.Illegal):
            game.do(fort.Assault("A1", "D1"), [1] * count)
            return game
    pytest.fail(why_not(game, fort.Assault("A1", "D1")))


def test_a_kill_at_ground_level_puts_the_assaulter_on_the_battlements():
    game = assaulted([("rifles", "south wall", "ground", (27, 17)), COURTYARD])
    assert kill_odds(game.state) == {0: 0.5, 1: 0.5}
    assert "Fight that out first" in why_not(game, fort.EndTurn())
    game.do(fort.Strike(), [4])
    assert (post(game, "A1"), game.state.melee) == ("south wall, battlements", None)


def test_a_blow_falls_on_the_battlements_before_the_ground_level():
    game = assaulted([[("rifles", "south wall", level, (27, 17)) for level in ("ground", "battlements")]])
    game.do(fort.Strike(), [4])
    assert list(game.teams.fate[["D1 1", "D1 2"]]) == ["on the table", "destroyed"]


def test_there_is_no_pushing_in_without_room():
    above = [("rifles", "south wall", "battlements", (x, 17)) for x in (27, 29)]
    game = assaulted([("rifles", "south wall", "ground", (27, 17)), above])
    game.do(fort.Strike(), [4])
    assert (game.state.stand("D1").fate, post(game, "A1")) == ("destroyed", "outside")


def test_who_may_assault_and_what_stops_them():
    game = siege(
        [("tank", (33, 14)), ("rifles", (27, 14)), ("rifles", (27, 10))],
        [("mg", "south wall", "ground", (27, 17))],
        step="assault",
    )
    assert "Only infantry" in why_not(game, fort.Assault("A1", "D1"))
    assert "into contact" in why_not(game, fort.Assault("A3", "D1"))
    # Five or six of six dice, each hitting on 3+.
    # Of six dice that hit on 3+, no more than four may, and the one team must save each on 3+.
    through = sum(comb(6, hits) * Fraction(4, 9) ** hits * Fraction(1, 3) ** (6 - hits) for hits in range(5))
    assert game.stop_chance("A2", "D1") == 1 - through
    game.do(fort.Assault("A2", "D1"), [3, 3, 3, 3, 3, 1, *[6] * 5])
    assert (game.state.stand("A2").at, game.state.command("A2").pinned, game.state.melee) == ((27, 14), True, None)


def test_a_counterattack_strikes_back_across_the_wall():
    game = assaulted([("rifles", "south wall", "battlements", (27, 17))], [("rifles", (27, 14)), ("rifles", (27, 9))])
    game.do(fort.Strike(), [1])
    assert chance(game, fort.Counterattack(), lambda after: not after.stand("A1 1").on_table) == Fraction(1, 2)


@pytest.mark.parametrize(
    ("sort", "leave", "fate"), [("rifles", False, "inside"), ("rifles", True, "outside"), ("gun", True, "destroyed")]
)
def test_breaking_off(sort, leave, fate):
    game = assaulted([(sort, "south-west tower", "ground", (24, 17)), COURTYARD], [("rifles", (24, 14))])
    game.restore(replace(game.record(), state=replace(game.state, rules=fort.HouseRules(move_light_gun=(3, 3, 3)))))
    game.do(fort.Strike(), [1])
    game.do(fort.BreakOff(leave=leave))
    state, stand = game.state, game.state.stand("D1")
    assert ("destroyed" if not stand.on_table else "inside" if state.post(stand).inside else "outside") == fate
    if stand.on_table:
        assert state.base(stand).distance(state.base(state.stand("A1"))) > 4
        assert not state.base(stand).intersects(state.plan.outside)


def test_the_example_siege_takes_every_step_and_ships_as_a_save():
    game = fort.example_siege()
    log = " ".join(game.log.what)
    for words in (
        "slides",
        "Bunker Buster",
        "bogged",
        "abandoned",
        "now holds",
        "No foothold",
        "Up onto",
        "breaks down",
    ):
        assert words in log
    assert (game.state.over, game.holder, game.door) == (True, "attacker", "broken")
    assert list(kit.load(ROOT / "examples/fort-siege.json").log.what) == list(game.log.what)


def test_the_first_format_of_save_still_opens():
    game = kit.load(Path(__file__).parents[3] / "saves" / "flames_of_war.fort-1.json")
    assert (game.door, post(game, "Stormers 1")) == ("broken", "west wall, battlements")


STORY = fort.example_siege().record()


def resumed(position):
    game = fort.Siege.from_record(STORY)
    return fort.Siege.from_record(
        replace(STORY, start=(state := game.state_at(position)), steps=(), position=0, state=state)
    )


def actions(game):
    state = game.state
    names = [stand.name for stand in state.stands] + [command.name for command in state.commands] or ["Legion"]
    who, level = st.sampled_from(names), st.sampled_from([None, "ground", "battlements"])
    mine = st.sampled_from([stand.name for stand in state.on_table(state.side)] or names)
    points = st.tuples(st.integers(24, 50), st.integers(10, 36))
    to = points | st.sampled_from(["south wall", "west wall", "south-west tower", "door"])
    by_phase = {
        "set-up": [
            st.builds(fort.MarkOut, points),
            st.builds(fort.Deploy, who, to, level=level),
            st.builds(fort.PlaceObjective, points),
            st.builds(game.suggestion),
        ],
        "movement step": [
            st.builds(fort.Move, mine, to, level=level),
            st.builds(fort.ScaleWall, mine),
            st.builds(fort.DigIn, mine),
        ],
        "shooting step": [
            st.builds(fort.Shoot, mine, who),
            st.builds(fort.ShootDoor, mine),
            st.builds(fort.Casualty, who),
        ],
        "assault step": [st.builds(fort.Assault, mine, who), st.builds(fort.BreakDoor, mine)],
    }
    if state.melee:
        return st.sampled_from(
            [fort.Strike(), fort.Counterattack(), fort.BreakOff(), fort.BreakOff(leave=True), fort.EndStep()]
        )
    return st.one_of(*by_phase.get(state.phase, [st.just(fort.StartTurn())]), st.just(fort.EndStep()))


test_a_siege_keeps_the_promises = promises_test(
    st.integers(0, len(STORY.steps) - 1).map(resumed),
    actions,
    steps=10,
    examples=12,
    odds_of=(fort.ScaleWall, fort.BreakDoor, fort.ShootDoor),
)


def test_a_platoon_of_guns_starts_together_in_one_tower():
    siege = fort.example()
    siege.set_up()
    assert siege.teams.post["Machine Guns 1"] == siege.teams.post["Machine Guns 2"]
