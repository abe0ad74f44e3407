"""For club night: the models to bring, and a record sheet for playing a mission with no screen at all."""

from dataclasses import replace

from kit.games.flames_of_war.battle.mission import Marker, Stage, Time, TimeOfDay
from kit.games.flames_of_war.battle.state import State
from kit.games.flames_of_war.forces.teams import Force, Platoon
from kit.games.flames_of_war.rules.hazards import Hazard
from kit.games.flames_of_war.rules.house_rules import LIGHT_DIE
from kit.games.flames_of_war.scenarios import words
from kit.games.flames_of_war.scenarios.events import event_in_words, events_due
from kit.games.flames_of_war.scenarios.hazards import hazards_wanted
from kit.games.flames_of_war.scenarios.vocabulary import Task
from kit.games.flames_of_war.turn import morale, reserves
from kit.games.flames_of_war.turn.light import light_dice
from kit.paper.papers import Section
from kit.play.names import counted
from kit.table.table import Side

BOX = "☐"
TURNS = 12  # on the track of a mission that has no limit
ROOM = "…" * 12  # to write in
MOST_LIGHT_DICE = 7  # by which the light has all but surely changed


def models(state: State) -> list[Section]:
    def rows(force: Force) -> list[tuple[object, ...]]:
        return [(f"{BOX} {count} × {team.name}", each.name) for each in force.platoons for team, count in each.sorts]

    mission = state.mission
    extras = [f"{marker.count} × {marker.name}" for marker in mission.markers if not marker.hazards]
    extras += [f"{counted(wanted, 'more Desert Hazard')}, of any kinds"] if (wanted := hazards_wanted(state)) else []
    extras += ["The fort"] if mission.fort and not state.fort else []
    villages = wanted or any(each.kind == Hazard.VILLAGE for each in state.targets)
    extras += ["6 × villager rifle team, in case a village takes up arms"] if villages else []
    extras += [
        "Dice, and a tape in " + ("inches" if state.inch == 1 else "centimetres"),
        "The markers, cut out of this pack",
    ]
    return [
        *(Section(force.name, (), ("Models", "Platoon"), rows(force)) for force in state.fielded if force.platoons),
        Section("Also", rows=[(f"{BOX} {each}",) for each in extras]),
    ]


def record_sheet(state: State) -> list[Section]:
    mission = state.mission
    choices = {
        f"Escape edge:  {'   '.join(f'{BOX} {edge}' for edge in state.table.short_edges)}": Stage.EDGE in mission.stages
        and not state.escape_edge,
        f"Time of day:  {'   '.join(f'{BOX} {time}' for time in TimeOfDay)}": mission.time is Time.CHOSEN
        and not state.turn,
    }
    order = mission.first_turn, mission.first_turn.enemy
    turns = [
        (turn, *(_due(state, turn, side) for side in order)) for turn in range(1, (mission.turn_limit or TURNS) + 1)
    ]
    rolls = (
        f"A reserve die brings a platoon on {state.rules.test('reserve_roll').legend}."
        if any(mission.orders(s).reserves for s in Side)
        else ""
    )
    rolls += f" Any {LIGHT_DIE.legend} changes the light; then roll for it no more." if _light_changes(state) else ""
    results = [(f"{BOX} {name}", when, winner) for name, when, winner in words.result_rows(mission)]
    return [
        Section(
            "Turns",
            [*filter(choices.get, choices), *filter(None, [rolls.strip()])],
            ("Turn", *map(str.capitalize, order)),
            turns,
        ),
        *(_markers(state, marker) for marker in mission.markers),
        *(_platoons(state, side) for side in Side),
        Section(
            "Result: the first that applies", words.points_by_losses(mission), ("Result", "When", "Winner"), results
        ),
    ]


def _light_changes(state: State) -> bool:
    return state.time_of_day in (TimeOfDay.DAWN, TimeOfDay.DUSK) or (
        state.mission.time is Time.CHOSEN and not state.turn
    )


def _due(state: State, turn: int, side: Side) -> str:
    """What the rules would roll for as a turn starts, if no reserve had come and the light had not changed."""
    then = replace(state.with_troops_listed(), turn=turn, side=side, night=False, time_of_day=TimeOfDay.DUSK)
    dice = {"reserves": reserves.reserve_dice(then), "light": light_dice(then)}
    if not _light_changes(state) or dice["light"] > MOST_LIGHT_DICE:
        del dice["light"]
    due = ", ".join(f"{counted(count, 'die', 'dice')} for {what}" for what, count in dice.items() if count)
    return "\n".join([f"{BOX} {due}", *map(event_in_words, events_due(then))])


def _markers(state: State, marker: Marker) -> Section:
    task, names = Task.named(marker.action), [each.name for each in state.targets if each.marker == marker.name]
    names += [ROOM] * (marker.count - len(names))
    if not task.tried:
        return Section(
            marker.name, (), ("Marker", "Held by"), [(name, f"{BOX} attacker   {BOX} defender") for name in names]
        )
    columns = {"Found": ROOM} if marker.finds or marker.hazards else {}
    columns |= {f"{task.done.capitalize()} by": ROOM} | ({"Worth": ROOM[:3]} if columns else {})
    columns |= {"Brought home": BOX} if marker.must_escape else {}
    return Section(marker.name, (), ("Marker", *columns), [(name, *columns.values()) for name in names])


def _platoons(state: State, side: Side) -> Section:
    orders = state.mission.orders(side)

    def row(platoon: Platoon) -> tuple[str, ...]:
        count, test = len(platoon.teams), state.rules.test("motivation_test", platoon.motivation).legend
        lost = next((n for n in range(1, count) if morale.below_half(state, n, count - n)), None)
        check = f"{test} at {lost}" if lost and not platoon.independent else "–"
        return platoon.name, " ".join(BOX * count), check, *(BOX for _ in ticks)

    ticks = [
        name for name, wanted in (("Arrived", orders.reserves or orders.ambush), ("Escaped", orders.exit)) if wanted
    ]
    force = state.force(side)
    return Section(force.name, (), ("Platoon", "Losses", "Morale", *ticks), [row(each) for each in force.platoons])
