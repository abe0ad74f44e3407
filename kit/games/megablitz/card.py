"""Megablitz's reference card, read off the tables that the rules themselves use."""

from itertools import groupby

from kit.games.megablitz import recce
from kit.games.megablitz.combat import halved
from kit.games.megablitz.drawing import BADGES
from kit.games.megablitz.house_rules import HouseRules
from kit.games.megablitz.orders import NEXT_ORDERS, SUPPLY_ORDERS
from kit.games.megablitz.phases import SEQUENCE
from kit.games.megablitz.rates import Rate, movement_rate, swimming_rate
from kit.games.megablitz.ratings import STARVED, Mobility, Order, Supply
from kit.games.megablitz.supply import NORMAL_TURNS
from kit.paper.papers import STANDINGS, Section, changes, distances, rule_table, score
from kit.play.house_rules import in_words
from kit.play.names import counted, listed
from kit.table.units import Unit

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
    rally = f" After Retreat, a stand whose supply bars Transit may go Static{rules.note('rally')}." * rules.rally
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
