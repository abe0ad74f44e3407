"""A battle on paper, and the reference card. Whatever is for a side is worked out from that side's view alone."""

from collections import Counter
from dataclasses import replace
from itertools import groupby
from typing import Self

from kit.draw.scene import Scene
from kit.games.megablitz.battle import Battle
from kit.games.megablitz.design import Design
from kit.games.megablitz.house_rules import HouseRules
from kit.games.megablitz.keeper import Keeper, KeptState
from kit.games.megablitz.ratings import (
    SEQUENCE,
    STARVED,
    Fate,
    Mobility,
    Order,
    Rate,
    Side,
    Supply,
    Viewer,
    movement_rate,
    swimming_rate,
)
from kit.games.megablitz.state.stands import Stand
from kit.games.megablitz.state.state import State
from kit.games.megablitz.state.supply import NORMAL_TURNS
from kit.games.megablitz.turn import recce
from kit.games.megablitz.turn.combat import halved
from kit.games.megablitz.turn.orders import NEXT_ORDERS, SUPPLY_ORDERS, spelt
from kit.games.megablitz.views.drawing import BADGES, battle_scene, terrain_scene
from kit.games.megablitz.views.view import View, places, situation
from kit.paper.papers import (
    STANDINGS,
    DesignPapers,
    Line,
    Marker,
    Papers,
    Section,
    changes,
    distances,
    rule_table,
    score,
)
from kit.play.house_rules import in_words
from kit.play.names import counted, listed
from kit.table.units import Unit

MARKERS_EACH = 6


class BattlePapers(Papers[Battle]):
    kind = Battle.kind
    sides = tuple(side.value for side in Side)
    insiders = (*sides, Viewer.UMPIRE.value)
    title = "Megablitz"

    def _viewer(self, side: str | None) -> Viewer:
        """With no side named it is an onlooker, unless the game is one side's save."""
        whose = self.game.state.viewer
        return Viewer(side or (Viewer.ONLOOKER if whose is Viewer.UMPIRE else whose))

    def _view(self, side: str | None) -> View:
        return self.game.view(self._viewer(side))

    def moment(self, side: str | None = None) -> str:
        return self._view(side).state.moment

    def scene(self, side: str | None = None) -> Scene:
        return battle_scene(self._view(side).state, routes=False)

    def set_up(self) -> list[Section]:
        state = self._view(None).state
        rules = state.rules
        edges = [f"{s.title()}'s supplies come by the {rules.edge(s)} edge{rules.note(f'{s}_edge')}." for s in Side]
        return [Section("Ground", [scale(rules, state.table.unit), *edges])]

    def briefing(self, side: str) -> list[Section]:
        us = Side(side)
        state = self._view(us).state
        rules, day = state.rules, counted(getattr(state.rules.daylight, state.rules.season), "turn")
        weather = " The weather is poor." if state.poor_weather else ""
        aim = [
            f"You command {us.title()}. The rules name no winner, so ask the umpire what you must take or hold.",
            f"{state.moment}. A day in {rules.season} has {day}{rules.note('daylight', 'season')}, each of "
            f"{counted(rules.turn_hours, 'hour')}{rules.note('turn_hours')}.{weather}",
        ]
        deployment = [
            f"{places(state)} {scale(rules, state.table.unit)}",
            f"Your supplies come by the {rules.edge(us)} edge{rules.note(f'{us}_edge')}.",
        ]
        special = [
            "Orders are placed face down and shown together. The order that a stand is under limits its next one.",
            "The enemy knows your stands only by their markers, until recce tells more. Keep this sheet to yourself.",
            "Keep a route open from every stand to its logistic stand, or it has fewer orders and fights worse.",
        ]
        fit = [
            (s.name, "aircraft" if s.flies else s.mobility, s.quality, _fittings(s))
            for s in state.stands
            if s.side is us
        ]
        return [
            Section("Your aim", aim),
            Section("Deployment", deployment),
            Section("Special rules", special),
            *([Section("Order of battle", (), ("Stand", "Moves as", "Quality", "Notes"), fit)] if fit else []),
            *situation(state),
        ]

    def reference(self) -> list[Section]:
        return card(self.game.state.rules, self.game.state.table.unit)

    def markers(self) -> list[Marker]:
        return _markers()

    def score(self, side: str | None = None) -> list[Section]:
        state = self._view(side).state
        header = ("Side", "On table", "Destroyed", "Surrendered", "SP left", "SP lost")
        rows = [_tally(state, each) for each in Side if any(stand.side is each for stand in state.stands)]
        return [Section("Stands", (), header, rows) if rows else Section("Stands", ["None has been seen yet."])]

    def log(self, side: str | None = None) -> list[Line]:
        if self._viewer(side) is Viewer.UMPIRE:
            return super().log(side)
        lines: list[Line] = []
        for step, state in self._known(side).history().items():
            lines += [Line(step, each.when, getattr(each, state.viewer)) for each in state.signals[len(lines) :]]
        return lines

    def _known(self, side: str | None) -> Battle:
        return self.game.known_to(self._viewer(side))

    def _still(self, state: State) -> Self:
        """Without its signals, which each view of each step would otherwise sort through again."""
        return super()._still(replace(state, signals=()))


class KeeperPapers(Papers[Keeper]):
    kind = Keeper.kind
    title = "Megablitz"

    def reference(self) -> list[Section]:
        return card(self.game.state.rules, Unit.CM)

    def markers(self) -> list[Marker]:
        return _markers()

    def score(self, side: str | None = None) -> list[Section]:
        return [supply_table(self.game.state)]


def supply_table(state: KeptState) -> Section:
    rows = [(each.name, each.side.title(), each.log, each.pol, state.supply(each).title()) for each in state.stands]
    return Section(
        "Supplies", () if rows else ["None are counted."], ("Formation", "Side", "LOG", "POL", "Supply"), rows
    )


class TablePapers(DesignPapers[Design]):
    kind = Design.kind
    title = "A Megablitz table"

    def scene(self, side: str | None = None) -> Scene:
        return terrain_scene(self.game.table, self.game.state.km)

    def reference(self) -> list[Section]:
        return card(self.game.state.rules, self.game.state.unit)


def _markers() -> list[Marker]:
    return [marker for marker in map(_marker, BADGES) for _ in range(MARKERS_EACH)]


def _marker(supply: Supply) -> Marker:
    lines = spelt(SUPPLY_ORDERS[supply]), *fighting(supply)
    return Marker(supply.title(), [f"{line[0].upper()}{line[1:]}." for line in lines], BADGES[supply][0].fill)


def _fittings(stand: Stand) -> str:
    fittings = {
        f"{stand.log} LOG": stand.log,
        f"{stand.pol} POL": stand.pol,
        f"draws on {stand.depot}": stand.depot,
        "amphibious": stand.amphibious,
        "Heavy Recce": stand.heavy,
        "vision aids": stand.vision_aids,
    }
    return ", ".join(words for words, has in fittings.items() if has)


def _tally(state: State, side: Side) -> tuple[object, ...]:
    stands = [stand for stand in state.stands if stand.side is side]
    fates = Counter(stand.fate for stand in stands)
    left = sum(stand.sp for stand in stands if stand.fighting)
    strength = (left, sum(stand.sp + stand.lost for stand in stands) - left) if state.viewer.knows(side) else ("?", "?")
    return side.title(), len(state.on_table(side)), fates[Fate.DESTROYED], fates[Fate.SURRENDERED], *strength


ORDERS = [order.title() for order in Order]
CAUSES = {
    Supply.NORMAL: f"Its logistic stand is within {NORMAL_TURNS} turns' move",
    Supply.LOW: "Its logistic stand is further off",
    Supply.ISOLATED: "No open route to its logistic stand",
    Supply.CUT_OFF: "One night short of LOG or POL",
    Supply.SPENT: "Two nights or more",
}


def card(rules: HouseRules, unit: Unit) -> list[Section]:
    tables = _sequence(), _movement(rules, unit), _combat(rules), _supply(rules), _recce(rules), _distances(rules, unit)
    return [STANDINGS, *tables, *changes(rules)]


def scale(rules: HouseRules, unit: Unit) -> str:
    return f"A kilometre is {rules.kilometre(unit):.3g}{unit.sign} of table{rules.note('ground_scale')}."


def _sequence() -> Section:
    phases = (next(steps) for _, steps in groupby(SEQUENCE, SEQUENCE.get))
    return Section("Sequence of play", ["; ".join(phase.caption for phase in phases) + "."])


def _movement(rules: HouseRules, unit: Unit) -> Section:
    def cell(rate: Rate | None) -> str:
        return "-" if rate is None else "/".join(map(str, dict.fromkeys(rate)))

    rates = {each.value: [movement_rate(each, order) for order in Order] for each in Mobility}
    rates["amphibians in water"] = [swimming_rate(order) for order in Order]
    rows = [(listed(names).capitalize(), *map(cell, row)) for row, names in groupby(rates, rates.__getitem__)]
    notes = f"Kilometres a turn, off road/on road; a dash bars the order. {scale(rules, unit)}"
    limits = "Only combat and recce stands and level bombers may Attack, and transport may not be Static."
    rally = (
        f" After Retreat, a stand whose supply bars Transit may go Static{rules.note('rally')}." if rules.rally else ""
    )
    after = ("Next order, by initial", *(NEXT_ORDERS[order].replace("-", "") for order in Order))
    return Section("Orders and movement", [notes, limits + rally], ("Under", *ORDERS), [*rows, after])


def _combat(rules: HouseRules) -> Section:
    def row(order: Order) -> list[str]:
        return [score(rules.to_hit(*((other, order) if rules.rows_take_hits else (order, other)))) for other in Order]

    rows = [(f"hit_{order}", (order.title(), *row(order))) for order in Order]
    ours, theirs = ("takes", "scores") if rules.rows_take_hits else ("scores", "takes")
    sharing = "Each side shares out its own hits" if rules.owner_takes_hits else "Each hit falls on the strongest stand"
    words = (
        f"One die for each SP. A row is the order of the side that {ours} the hits, and a column that of the side "
        f"that {theirs} them{rules.note('rows_take_hits')}. {sharing}{rules.note('owner_takes_hits')}."
    )
    return rule_table(rules, "Scores to hit", ("Order", *ORDERS), rows, words)


def fighting(supply: Supply) -> list[str]:
    """What a state of supply does to a stand in combat."""
    effects = {
        "starts no combat": supply in STARVED,
        "SP halved in attack": halved(supply, Order.ATTACK, True),
        "SP halved in defence": halved(supply, Order.STATIC, False),
    }
    return [effect for effect, holds in effects.items() if holds]


def _supply(rules: HouseRules) -> Section:
    def row(supply: Supply) -> tuple[str, ...]:
        colour = BADGES[supply][0].fill.replace("alert", "red") if supply in BADGES else "none"
        orders = SUPPLY_ORDERS[supply].replace("-", "")
        return supply.title(), CAUSES[supply], colour, orders, "; ".join(fighting(supply)) or "as usual"

    stopped = "all of it" if rules.pol_stops_all else "only its motorised stands"
    words = (
        f"Each night a formation uses {rules.night_log} LOG and, if motorised, {rules.night_pol} POL"
        f"{rules.note('night_log', 'night_pol')}. Want of POL cuts off {stopped}{rules.note('pol_stops_all')}. "
        f"To fight under Mobile or Attack in a built-up area it uses {rules.street_log} LOG{rules.note('street_log')}. "
        f"Halved SP are totalled and rounded {'up' if rules.halves_round_up else 'down'}"
        f"{rules.note('halves_round_up')}."
    )
    return Section("Supply", [words], ("State", "Cause", "Marker", "Orders", "Combat"), [*map(row, Supply)])


def _recce(rules: HouseRules) -> Section:
    bands = [(list(scores), found) for found, scores in groupby(range(-1, 10), recce.finding)]
    rows = []
    for scores, found in bands:
        band = "-".join(map(str, dict.fromkeys([scores[0], scores[-1]])))
        band = {bands[0][1]: f"{scores[-1]} or less", bands[-1][1]: f"{scores[0]} or more"}.get(found, band)
        shown = found._replace(rough_sp=found.rough_sp and not found.exact_sp)
        result = ", ".join(words for words, holds in zip(recce.HEADINGS, shown, strict=True) if holds) or "nothing"
        if found.loss and found.unit_type:
            payer = "recce" if rules.scout_pays_for_8 else "any counter-recce"
            result = result.replace("recce", payer) + rules.note("scout_pays_for_8")
        rows.append((band, result))
    quality = ", ".join(f"{each} {modifier:+}" for each, modifier in recce.QUALITY.items())
    levels = f"{0 if rules.cautious_recce else 1} to 3{rules.note('cautious_recce')}"
    span = "unbroken turns" if rules.repeats_carry_over else "the same turn"
    modifiers = [
        f"Roll a die. Quality: {quality}, regular {rules.regular_recce:+}{rules.note('regular_recce')}. Add 1 for "
        f"vision aids, for aircraft and for each earlier attempt, and an aggressiveness of {levels}. Take off 1 in "
        "poor weather, and 2 for aircraft over woods or a built-up area.",
        "A counter-recce takes off its own die, with its quality, and 1 more if it is Heavy Recce.",
        f"A stand has {counted(rules.recce_attempts, 'attempt')} a turn{rules.note('recce_attempts')}. Earlier ones "
        f"count if on the same target in {span}{rules.note('repeats_carry_over')}.",
    ]
    return Section("Reconnaissance", modifiers, ("Score", "Result"), rows)


def _distances(rules: HouseRules, unit: Unit) -> Section:
    def show(km: float) -> str:
        return f"{in_words(km)} km, {km * rules.kilometre(unit):.3g}{unit.sign}"

    rows = distances(
        rules,
        show,
        contact="Enemies halt at",
        combat_range="Joining a combat",
        fall_back="Falling back, at least",
        supply_block="An enemy blocks supply",
        recce_range="Recce and counter-recce",
        air_reach="An air mission's reach",
        work_reach="Engineers' reach",
    )
    return rule_table(rules, "Distances", ("Rule", "Centre to centre"), rows)
