"""A mission in sentences, for the briefings, the card and the desk."""

from collections.abc import Callable
from dataclasses import replace
from typing import Any

from kit.games.flames_of_war.battle.mission import (
    MARKERS,
    ROUT,
    Marker,
    Mission,
    Region,
    ReserveEdge,
    Reserves,
    Result,
    Test,
    Time,
    TimeOfDay,
    Winner,
)
from kit.games.flames_of_war.battle.state import State
from kit.games.flames_of_war.movement.areas import deployment_areas, idle_areas
from kit.games.flames_of_war.rules.house_rules import LIGHT_DIE, LIGHT_TURN, SURE_DICE
from kit.games.flames_of_war.scenarios.events import event_in_words
from kit.games.flames_of_war.scenarios.files import house_rules_in
from kit.games.flames_of_war.scenarios.forces import points_allowed
from kit.games.flames_of_war.scenarios.objectives import objectives_of
from kit.games.flames_of_war.scenarios.scoring import counted_by, result_of, score_of, tally
from kit.games.flames_of_war.scenarios.vocabulary import Count, Task
from kit.play.house_rules import in_words
from kit.play.names import counted, listed
from kit.table.table import Side


def showing(state: State) -> Callable[[float], str]:
    return lambda inches: state.show(inches * state.inch).replace(".0", "")


def region_in_words(region: Region, show: Callable[[float], str]) -> str:
    margin = f"{show(region.margin)} or more from {'the other edges' if region.edge else 'every edge'}"
    if region.edge and region.depth is not None:
        where = f"within {show(region.depth)} of the {region.edge} edge"
    elif region.edge:
        short = f", {show(region.from_centre)} or more from the centre line" if region.from_centre else ""
        where = f"in the {region.edge} half{short}"
    elif region.box:
        west, south, east, north = map(show, region.box)
        where = f"from {west} to {east} east of the south-west corner, and from {south} to {north} north of it"
    else:
        where = f"in {region.drawn}" if region.drawn else "anywhere"
    return f"{where}, {margin}" if region.margin else where


def condition(mission: Mission, row: Result, reader: Side | None = None) -> str:
    if not row.at_least:
        return "Otherwise"
    you = row.side is reader
    who, has, starts = ("You", "have", "you start") if you else (f"The {row.side}", "has", "it starts")
    when = f" as {starts} a turn" if row.at_once else ""
    if row.count != MARKERS:
        return f"{who} {has} {Count.named(row.count).words(mission, row)}{when}"
    sorts = counted_by(mission, row)
    tasks = dict.fromkeys(Task.named(each.action) for each in sorts)
    verbs = [task.word if you else task.does for task in tasks if not task.tried]
    if done := listed((task.done for task in tasks if task.tried), "or"):
        verbs.append(f"{has} {done}{' and brought home' if all(each.must_escape for each in sorts) else ''}")
    return f"{who} {listed(verbs, 'or')} {_so_many(sorts, row.at_least)}{when}"


def _so_many(sorts: list[Marker], least: int) -> str:
    """The markers that a result needs, such as "both Bridge markers"."""
    names = listed((each.name for each in sorts), "or")
    noun = "hazards" if all(each.hazards for each in sorts) else f"{names} markers"
    if any(each.worth != 1 or each.finds for each in sorts):
        return f"{noun} worth at least {least}"
    if len(sorts) == 1 and sorts[0].count == least and not (sorts[0].by_hand or sorts[0].hazards):
        return {1: names, 2: f"both {noun}"}.get(least, f"all {least} {noun}")
    return f"one of the {noun}" if least == 1 else f"at least {least} {noun}"


def aim(state: State, side: Side) -> list[str]:
    """A side's own briefing, and the least that wins and that loses."""
    mission = state.mission

    def ways(winner: Side) -> str:
        rows = (row for row in mission.results if row.victor is winner and row.at_least and row.side is winner)
        least = {(row.count, row.marker): row for row in sorted(rows, key=lambda row: -row.at_least)}
        return ", or if ".join(
            words[0].lower() + words[1:] for words in (condition(mission, row, side) for row in least.values())
        )

    wins, loses = ways(side), ways(side.enemy)
    by_default = any(row.victor is side and not row.at_least for row in mission.results)
    verdicts = [
        wins and f"You win if {wins}.",
        loses and f"You lose if {loses}.",
        "Otherwise you win." if by_default else "",
    ]
    return list(
        filter(
            None,
            [
                *mission.briefing.splitlines(),
                *mission.orders(side).briefing.splitlines(),
                " ".join(filter(None, verdicts)),
                ending(mission),
            ],
        )
    )


def ending(mission: Mission) -> str:
    ends = [f"after turn {mission.turn_limit}"] if mission.turn_limit else []
    ends += (
        ["as soon as a result applies at the start of a turn"] if any(row.at_once for row in mission.results) else []
    )
    gone = (
        "either side" if mission.ends_without[1:] else f"the {mission.ends_without[0]}" if mission.ends_without else ""
    )
    ends.append(f"when {gone} has nobody left" if gone else "when nobody is left")
    return f"The {mission.first_turn} has the first turn. The {mission.called} ends {listed(ends, 'or')}."


def deployment(state: State, side: Side) -> list[str]:
    mission, orders = state.mission, state.mission.orders(side)
    sentences = []
    if (budget := mission.points) and (state.positions or state.points):
        declared = f"has declared {state.points}" if state.points else f"declares up to {budget.most}"
        theirs = (
            f"up to {points_allowed(state, Side.DEFENDER)} points"
            if state.points
            else f"{budget.defender:g} times as many"
        )
        sentences.append(f"The attacker {declared} points, and the defender may field {theirs}.")
    if not orders.all_in_reserve:
        sentences.append(_own_area(state, side) + (" Your infantry and guns start dug in." if orders.dug_in else ""))
    if orders.ambush:
        show, rules = showing(state), state.rules
        sentences.append(
            f"You may keep {counted(orders.ambush, 'platoon')} in ambush. One appears in your Movement step, in your "
            f"own area and over {show(rules.ambush_in_open)} from the enemy, or over {show(rules.ambush_in_cover)} in "
            f"terrain that conceals{rules.note('ambush_in_open', 'ambush_in_cover')}."
        )
    return sentences + (_reserves(state, side, orders.reserves) if orders.reserves else [])


def _own_area(state: State, side: Side) -> str:
    region, fort = state.mission.orders(side).deploy, state.mission.fort
    if region and region.random:
        return "Roll for each platoon's table quarter, and set Independent teams down in command with a platoon."
    drawn = listed(piece.name for piece in deployment_areas(state.table, side))
    where = region_in_words(region, showing(state)) if region else drawn and f"in the area marked {drawn}"
    if fort and side is Side.DEFENDER:
        return f"Set up inside the fort{f', or {where}' if where else ''}. You are a Fortified Company."
    return f"Set up {where or ('anywhere outside the fort' if fort else 'where you agree')}."


def _reserves(state: State, side: Side, reserves: Reserves) -> list[str]:
    rules = state.rules
    share = f"At least {reserves.share:.0%} of your platoons start in reserve." if reserves.share else ""
    who = "Your platoons start in reserve." if reserves.share == 1 else share
    who += " Platoons that have only vehicles start in reserve, unless you deploy them." if reserves.vehicles else ""
    if state.fort and rules.fort_garrison and side is Side.DEFENDER and reserves.share == 1:
        who += f" One platoon may start in a fort{rules.note('fort_garrison')}."
    sure = f" {SURE_DICE} or more dice always bring one{rules.note('sure_reserves')}." if rules.sure_reserves else ""
    where = (
        "Roll again for where it comes on."
        if reserves.edge is ReserveEdge.SCATTERED
        else f"It comes on at the {reserves.edge} edge."
    )
    order = " Platoons with no armour come first, and those with tanks last." if reserves.armour_last else ""
    return [
        who.strip(),
        f"Roll one die in your turn {reserves.from_turn}, two in the next, and so on. Each {rules.reserve_roll}+"
        f"{rules.note('reserve_roll')} brings a platoon.{sure} {where}{order} Independent teams come with any platoon.",
    ]


def marker_rule(state: State, marker: Marker) -> str:
    task, who = Task.named(marker.action), f"The {marker.by}" if marker.by else "Either side"
    down = [state.table[t.name].centre for t in state.targets if t.marker == marker.name and t.name in state.table]
    spots = down or [(x * state.inch, y * state.inch) for x, y in marker.at]
    places = listed(f"({round(x, 1):g}, {round(y, 1):g})" for x, y in spots)
    where = f"at {places}" if len(marker.at) == marker.count > 0 else region_in_words(marker.area, showing(state))
    if marker.count == 1 and not marker.by_hand:
        head = f"{marker.name} is {where}. {who} {task.does} it"
    else:
        head = f"{marker.name}: {marker.count}{' or more' if marker.by_hand else ''}, {where}. {who} {task.does} one"
    worth = f" Each is worth {marker.worth}." if marker.worth != 1 and not (marker.finds or marker.hazards) else ""
    if not task.tried:
        return f"{head} with a team within {showing(state)(marker.within)} of it, while the enemy has none.{worth}"
    test = "" if marker.test is Test.NONE else f" and passes a {marker.test.title()} test"
    table = " Then roll on its table." if marker.finds or marker.hazards else ""
    home = " It scores only if a team of that platoon then escapes." if marker.must_escape else ""
    cost = "A team that tries neither moves nor shoots."
    return f"{head} with a team that starts its Movement step next to it{test}. {cost}{table}{worth}{home}"


def special_rules(state: State) -> list[str]:
    """What both sides must know, but for the fort's rules."""
    mission = state.mission
    sentences = [marker_rule(state, marker) for marker in mission.markers]
    for side in Side:
        if mission.orders(side).exit:
            edge = f"the {state.way_out(side)} edge" if state.way_out(side) else "the short edge that they choose"
            sentences.append(
                f"Escape: the {mission.troops(side)} leave by {edge}, but not in a turn of moving At the Double. Those "
                "who escape still count towards company morale. If the company fails a check, whoever is left scatters."
            )
        if not mission.orders(side).company_morale:
            sentences.append(f"The {side}'s platoons check morale as usual, but the company never does.")
    for event in mission.events:
        turns = f"Turns {event.turn} to {event.until}" if event.until else f"Turn {event.turn}"
        sentences.append(f"{turns}, as the {event.side} starts: {event_in_words(event)}")
    return [*sentences, _light(state)]


def _light(state: State) -> str:
    if state.mission.time is Time.CHOSEN and not state.turn:
        return f"Time of day: the attacker chooses daylight, dawn, dusk or darkness in the set-up. {LIGHT_CHANGES}"
    if state.time_of_day in (TimeOfDay.DAYLIGHT, TimeOfDay.DARKNESS):
        return f"Time of day: {state.time_of_day}."
    now = f", and it is now {'dark' if state.night else 'light'}" if state.turn else ""
    return f"Time of day: {state.time_of_day}{now}. {LIGHT_CHANGES}"


LIGHT_CHANGES = (
    f"At dawn or dusk, from the defender's turn {LIGHT_TURN}, each side rolls as its turn starts, with one die more "
    f"each time. Any {LIGHT_DIE.legend} changes the light for good."
)


def result_rows(mission: Mission) -> list[tuple[str, str, str]]:
    """Each result, when it applies, and who wins by how much."""

    def winner(row: Result) -> str:
        return f"{row.winner.capitalize()}, {row.points[0]}–{row.points[1]}" if row.points else row.winner.capitalize()

    return [(sentence_case(row.name), condition(mission, row), winner(row)) for row in mission.results]


def points_by_losses(mission: Mission) -> list[str]:
    *exact, last = [f"{won}–{lost}" for won, lost in mission.points_by_losses] or [""]
    steps = [f"{points} for losing {counted(n, 'platoon') if n else 'no platoon'}" for n, points in enumerate(exact)]
    return [f"The winner scores {listed([*steps, f'{last} otherwise' if steps else last])}."] if last else []


def standing(state: State) -> str:
    """The result, or how the battle stands."""
    if state.over:
        winner = result_of(state).winner
        who = "It is a draw." if winner is Winner.DRAW else f"{state.force(Side(winner)).name} wins."
        return f"{sentence_case(str(score_of(state)))}. {who}"
    leaving = [side for side in Side if state.way_out(side)]
    rows = {(row.side, row.count): row for row in state.mission.results if row.at_least and row.count != ROUT}
    counts = [
        f"{side} {tally(state, replace(row, marker=None), True)} {_counted(state.mission, row)}"
        for (side, _), row in rows.items()
    ]
    so_far = f" So far: {', '.join(counts)}." if counts else ""
    return f"If {'they escaped' if leaving else 'it ended'} now: {score_of(state, hoped=True)}.{so_far}"


def _counted(mission: Mission, row: Result) -> str:
    if row.count != MARKERS:
        return row.count
    return listed(
        dict.fromkeys(Task.named(each.action).done for each in counted_by(mission, replace(row, marker=None))), "or"
    )


def sentence_case(words: str) -> str:
    return words[:1].upper() + words[1:]


def house_rule_rows(mission: Mission) -> list[tuple[str, str, str]]:
    """What a copy of one of the kit's missions has changed, with its value here and there."""

    def said(value: Any) -> str:
        return "none" if value in (None, (), {}) else in_words(value)

    return [
        (key.replace("_", " ").replace(".", ", "), said(ours), said(usual))
        for key, ours, usual in house_rules_in(mission)
    ]


def unused_on_table(state: State) -> list[str]:
    """A sentence, if the table has deployment areas or objectives that play no part in the mission."""
    markers = [target.name for target in state.targets]
    idle = [each.name for each in objectives_of(state.table) if each.name not in markers]
    idle += [each.name for each in idle_areas(state.mission, state.table)]
    mend = "A copy of it can, in the table designer's Mission tab."
    return [f"This mission doesn't use {listed(idle)}, which the table has. {mend}"] if idle else []
