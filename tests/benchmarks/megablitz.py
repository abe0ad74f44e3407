"""Tracing all supply, with every cache cold."""

import random
from dataclasses import replace
from statistics import median

import shapely

import kit
from kit.games import megablitz as mb
from kit.games.megablitz.map.ground import Ground, pace_of
from kit.games.megablitz.map.routes import router_of
from kit.games.megablitz.state import supply
from kit.games.megablitz.turn.mustering import can_stand
from tests.benchmarks import Row, compared, shown, times


def battle(count):
    """Formations of ten on a 180 × 120 cm table at 2 cm to the km, along a front where the sides are mingled."""
    small = mb.example().state.table
    pieces = [
        kit.Piece(each.name, each.kind, shapely.transform(each.shape, lambda corners: corners * 1.5)) for each in small
    ]
    table, luck = kit.Table(180, 120, "cm", pieces), random.Random(1)
    ground = Ground(table, 2)

    def spot(west, east, south, north):
        while True:
            at = luck.uniform(west, east), luck.uniform(south, north)
            if can_stand(ground, mb.Stand("Probe"), at):
                return at

    formations = []
    for number in range(count // 10):
        side, rear, front = [("blue", (5, 40), (40, 100)), ("red", (140, 175), (80, 140))][number % 2]
        south = luck.uniform(0, 90)
        mobility = luck.choice(["wheels", "wagons"])
        stands = [mb.Stand(f"Supply {number}", "logistic", 1, mobility, spot(*rear, south, south + 30), log=3)]
        stands += [mb.Stand(f"Stand {number}.{n}", sp=3, at=spot(*front, south, south + 30)) for n in range(9)]
        formations.append(mb.Formation(f"Formation {number}", side, stands))
    game = mb.Battle(table, formations, rules=mb.HouseRules(ground_scale=2))
    game.do(mb.EndPhase())
    return game


def trace_all(game):
    router_of.cache_clear()
    supply.lines_known(replace(game.state))


def trace_one_by_one(game):
    state = game.state
    for stand in state.on_table():
        depot = supply.depot_of(state, stand)
        mesh = state.router.mesh(state.spots(stand.side.enemy), state.rules.supply_block * state.km)
        mesh.routes(pace_of(depot.mobility, "transit"), [(depot.spot, stand.spot)])


def figures():
    corps = battle(200)
    few, many = (median(times(trace_all, [game] * 5)) for game in (corps, battle(2000)))
    yield Row(
        "Trace all supply, 200 stands",
        shown(few),
        f"{shown(many)}, {many / few:.1f} times as long",
        compared("a search for each stand", *times(trace_one_by_one, [corps]), few),
        "under 500 ms; ten times the size under 15 times",
    )
