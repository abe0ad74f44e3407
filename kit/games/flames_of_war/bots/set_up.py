"""Doing the set-up for the players, through the same actions that they would take."""

import random
from collections import Counter
from dataclasses import replace
from math import ceil

import shapely

from kit.games.flames_of_war.battle.mission import Stage, TimeOfDay
from kit.games.flames_of_war.battle.state import State
from kit.games.flames_of_war.rules.hazards import Hazard
from kit.games.flames_of_war.scenarios.deployment import RandomDeployment, at_random
from kit.games.flames_of_war.scenarios.forces import DeclarePoints, Muster, RollOff, points_allowed
from kit.games.flames_of_war.scenarios.fort_placing import ClearSite, MarkOut, PlaceFort
from kit.games.flames_of_war.scenarios.hazards import PlaceHazard, hazard_area, hazards_wanted
from kit.games.flames_of_war.terrain.stock import stock_piece
from kit.games.flames_of_war.turn.set_up import ChooseEdge, ChooseTime
from kit.games.flames_of_war.turn.steps import EndStep
from kit.play.actions import Action
from kit.play.objections import impossible
from kit.table.table import Piece, Side

SCALES = (1, 0.75, 0.5, 0.3)
TRIES = 40


def next_action(state: State, luck: random.Random) -> Action[State]:
    """A sensible next action of the set-up, with its free choices made at random."""
    state.require_stage("Setting up at random", *state.stages)
    match state.stage:
        case Stage.RAID:
            return RollOff()
        case Stage.POINTS if state.mission.points:
            enough = ceil(state.force(Side.DEFENDER).points / state.mission.points.defender)
            return DeclarePoints(min(max(state.force(Side.ATTACKER).points, enough, 1), state.mission.points.most))
        case Stage.FORCES:
            return _trimming(state, luck) or EndStep()
        case Stage.HAZARDS if hazards_wanted(state):
            return PlaceHazard(_hazard(state, luck))
        case Stage.SITE:
            return ClearSite() if state.site else MarkOut()
        case Stage.FACING:
            return PlaceFort()
        case Stage.EDGE:
            return ChooseEdge(luck.choice(state.table.short_edges))
        case Stage.DEPLOYMENT if at_random(state):
            return RandomDeployment()
        case Stage.TIME:
            return ChooseTime(luck.choice(list(TimeOfDay)))
    return EndStep()


def _trimming(state: State, luck: random.Random) -> Muster | None:
    """If a force is over its points, as many of its platoons as it can afford, and then Independent teams."""
    for side in Side:
        force, purse, kept = state.forces[state.player(side)], points_allowed(state, side), []
        if purse is not None and force.points > purse:
            for platoon in sorted(force.platoons, key=lambda each: (each.independent, luck.random())):
                if platoon.points <= purse:
                    purse -= platoon.points
                    kept.append(platoon)
            if side is Side.DEFENDER or not all(each.independent for each in kept):
                platoons = tuple(each for each in force.platoons if each in kept)
                return Muster(2 if state.player(side) else 1, replace(force, platoons=platoons))
    return None


def _hazard(state: State, luck: random.Random) -> Piece:
    """A kind of which fewest are down, at the roomiest of some legal spots; a smaller piece if the table is tight."""
    table, area = state.table, hazard_area(state)
    down = Counter(table[name].kind for name in state.hazards)
    kind = luck.choice([kind for kind in Hazard if down[kind] == min(down[each] for each in Hazard)])
    others = shapely.union_all([table[name].shape for name in state.hazards] + [table.shape.exterior])
    west, south, east, north = area.bounds
    for scale in () if area.is_empty else SCALES:
        stock = stock_piece(table, kind, (0, 0), scale=scale)
        poses = (((luck.uniform(west, east), luck.uniform(south, north)), luck.uniform(0, 360)) for _ in range(TRIES))
        if fitting := [piece for pose in poses if area.contains((piece := stock.moved(*pose)).shape)]:
            return max(fitting, key=lambda piece: piece.shape.distance(others))
    raise impossible(
        "Placing hazards", f"No room was found for the {kind}. Take off some terrain, or place it by hand."
    )
