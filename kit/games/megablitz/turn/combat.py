"""Combat: a die for each SP, thrown in secret, with the losses known only to their owner."""

from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import replace
from math import dist
from typing import Annotated, NamedTuple

import shapely
from pydantic import BeforeValidator, Field
from scipy.cluster.hierarchy import DisjointSet

from kit.games.megablitz.house_rules import NEVER, USUAL, HouseRules
from kit.games.megablitz.ratings import STARVED, Mission, Order, Phase, Side, Supply
from kit.games.megablitz.state.stands import Points, Stand
from kit.games.megablitz.state.state import Sortie, State, UnsharedHits, within
from kit.games.megablitz.state.supply import depot_of, lines_known, trace
from kit.games.megablitz.turn import air
from kit.games.megablitz.turn.action import PhaseAction, too_far, with_losses
from kit.play.checked import Title, checked, whole_number
from kit.play.dice import Dice, at_least
from kit.play.house_rules import rules_or
from kit.play.names import counted, listed
from kit.play.objections import Objection, impossible
from kit.play.odds import Odds

MOST_SP = 500
_BY_AGGRESSION = (Order.ATTACK, Order.MOBILE, Order.STATIC, Order.RETREAT, Order.TRANSIT)

Names = Annotated[
    tuple[Title, ...],
    BeforeValidator(lambda names: (names,) if isinstance(names, str) else names),
    Field(min_length=1, max_length=200),
]


class Volley(NamedTuple):
    """The dice of a side's stands that share an order, and the score that they need."""

    order: Order
    dice: int
    score: int

    def hits(self, dice: Dice, actor: str = "", note: str = "") -> int:
        die = at_least(self.score, note)
        return dice.tally(f"hits under {self.order.title()}", actor, die, self.dice if self.score < NEVER else 0)[True]

    def __str__(self) -> str:
        needs = f"hitting on {self.score}+" if self.score < NEVER else "unable to hit"
        return f"{counted(self.dice, 'die', 'dice')} under {self.order.title()}, {needs}"


def halved(supply: Supply, order: Order, starts_it: bool) -> bool:
    """Isolated SP are halved in attack, which includes being attacked under Attack; Spent SP, in defence."""
    if supply is Supply.ISOLATED:
        return starts_it or order is Order.ATTACK
    return supply is Supply.SPENT and not starts_it


def _dice(whole_sp: int, halved_sp: int, rules: HouseRules) -> int:
    return whole_sp + (halved_sp + rules.halves_round_up) // 2


def combat_odds(
    sp: int,
    order: str = "attack",
    target: str = "static",
    *,
    supply: str = "normal",
    attacking: bool = True,
    rules: HouseRules | None = None,
) -> Odds[int]:
    """The odds of the hits that so many SP under an order score on stands under the `target` order.

    >>> combat_odds(sp=2, order="attack", target="static")
    Odds({0: Fraction(4, 9), 1: Fraction(4, 9), 2: Fraction(1, 9)})
    """
    rules = rules_or(rules, USUAL)
    sp, ours, state = whole_number(sp, "strength", 0, MOST_SP), Order(order), Supply(supply)
    if attacking and state in STARVED:
        raise impossible("Supply", f"A stand that is {state.title()} can't start a combat. Try attacking=False.")
    dice = _dice(0, sp, rules) if halved(state, ours, attacking) else sp
    return odds_of([Volley(ours, dice, rules.to_hit(ours, Order(target)))])


def odds_of(volleys: Sequence[Volley]) -> Odds[int]:
    return sum((Odds.of(volley.hits) for volley in volleys), Odds({0: 1}))


@checked
class Fight(PhaseAction):
    """One combat, through steps 5.1 to 5.6, in which the order of each side's first stand sets the score to hit it."""

    attackers: Names
    defenders: Names

    phases = (Phase.COMBAT,)
    _umpire_only = True

    def sides(self, state: State) -> tuple[list[Stand], list[Stand]]:
        """The attacking stands and the defending ones."""
        attackers, defenders = (
            list(dict.fromkeys(map(state.stand, each))) for each in (self.attackers, self.defenders)
        )
        for stand in (*attackers, *defenders):
            if not stand.on_table:
                raise impossible("Combat", f"{stand.name} is not on the table.")
            if (stand.side is attackers[0].side) != (stand in attackers) or (stand in attackers and stand in defenders):
                raise impossible("Combat", "The attackers must all be of one side, and the defenders of the other.")
        return attackers, defenders

    def support(self, state: State) -> list[Sortie]:
        """The close support, of either side, that is over this combat and no nearer to another that is yet to come."""
        stands = [stand for side in self.sides(state) for stand in side]
        sorties = air.pending(state, Mission.CLOSE_SUPPORT)
        over = [each for each in sorties if any(within(state, each.at, stand.spot, "air_reach") for stand in stands)]
        if not over or not state.rules.support_joins_nearest:
            return over
        afterwards = replace(state, busy=(*state.busy, *(stand.marker for stand in stands)))
        everyone = [*stands, *(stand for melee in melees(afterwards) for stand in melee)]
        return [each for each in over if min(everyone, key=lambda stand: dist(each.at, stand.spot)) in stands]

    def volleys(self, state: State, side: Side) -> list[Volley]:
        """What one side throws, with the stands that are halved totalled first."""
        attackers, defenders = self.sides(state)
        ours, theirs = (attackers, defenders) if side is attackers[0].side else (defenders, attackers)
        lines, sp = trace(state, side), Counter[tuple[Order, bool]]()
        for stand in ours:
            sp[stand.order, halved(lines[stand.name].state, stand.order, ours is attackers)] += stand.sp
        aircraft = (state.stand(sortie.aircraft) for sortie in self.support(state))
        sp[ours[0].order, False] += sum(each.sp for each in aircraft if each.side is side)
        return [
            Volley(order, dice, state.rules.to_hit(order, theirs[0].order))
            for order in Order
            if (dice := _dice(sp[order, False], sp[order, True], state.rules))
        ]

    def _faults(self, state: State) -> Iterator[Objection]:
        attackers, defenders = self.sides(state)
        lines = trace(state, attackers[0].side)
        for stand in (*attackers, *defenders):
            if stand in attackers and (supply := lines[stand.name].state) in STARVED:
                yield Objection("Supply", f"{stand.name} is {supply.title()}, so it can't start a combat.")
            if stand.marker in state.busy:
                yield Objection("Combat", f"{stand.name} has already fought this turn (assumed).")
            foe = min(defenders if stand in attackers else attackers, key=lambda each: dist(each.spot, stand.spot))
            yield from too_far(
                state, "Combat", f"{stand.name} is {{}} from {foe.name}", stand.spot, foe.spot, "combat_range"
            )
        if not any(_can_hit(state, stand, defenders[0]) for stand in attackers):
            orders = listed(dict.fromkeys(stand.order.title() for stand in attackers), "or")
            yield Objection("Combat", f"No stand under {orders} can hit one under {defenders[0].order.title()}.")
        supporting = {sortie.aircraft for sortie in self.support(state)}
        for fighter in (each for each in air.dogfights(state) if each.against in supporting):
            yield Objection(
                "Counter air", f"Settle {state.stand(fighter.aircraft).name} against the close support first."
            )

    def apply(self, state: State, dice: Dice) -> State:
        attackers, defenders = self.sides(state)
        after = state.told(lambda name: f"Combat: {name(*attackers)} against {name(*defenders)}.")
        aircraft = [state.stand(sortie.aircraft) for sortie in self.support(state)]
        if aircraft and state.rules.support_joins_nearest:
            after = after.told(lambda name: f"Close support: {name(*aircraft)}.")
        hits = {}
        for ours, theirs in ((attackers, defenders), (defenders, attackers)):
            side, volleys = ours[0].side, self.volleys(state, ours[0].side)
            lines, note = trace(state, side), state.rules.note(f"hit_{theirs[0].order}", "rows_take_hits")
            short = "".join(
                f" {each.name} is {lines[each.name].state}." for each in ours if lines[each.name].state != Supply.NORMAL
            )
            after = after.told(f"{side.title()} has {'; '.join(map(str, volleys))}.{short}", side)
            if state.rules.dice_are_told:
                thrown = counted(sum(volley.dice for volley in volleys), "die", "dice")
                after = after.told(f"{side.enemy.title()} faces {thrown}.", side.enemy)
            hits[side.enemy] = sum(volley.hits(dice, ours[0].name, note) for volley in volleys)
        street = any(shapely.intersects_xy(state.ground.built_up, *each.spot) for each in (*attackers, *defenders))
        for stands in (attackers, defenders):
            after = with_hits(after, stands, hits[stands[0].side])
            after = _street_fighting(after, stands) if street else after
        after = air.finished(after, *(sortie.aircraft for sortie in self.support(state)))
        return replace(after, busy=(*state.busy, *(stand.marker for stand in (*attackers, *defenders))))


def _can_hit(state: State, stand: Stand, target: Stand) -> bool:
    return state.rules.to_hit(stand.order, target.order) < NEVER


def _street_fighting(state: State, stands: list[Stand]) -> State:
    """Step 5.6: each formation that fought under M or A in a built-up area uses LOG."""
    spenders = {each.formation: each for each in stands if each.order in (Order.MOBILE, Order.ATTACK)}
    for formation, stand in spenders.items():
        if (depot := depot_of(state, stand)) and (used := min(depot.log, state.rules.street_log)):
            line = f"{formation} uses {used} LOG in the streets, leaving {depot.log - used}."
            state = state.with_stands([replace(depot, log=depot.log - used)]).told(line, stand.side)
    return state


def melees(state: State) -> list[list[Stand]]:
    """The groups of stands, yet to fight, that are in range of each other and under orders that can come to blows."""
    blue, red = ([each for each in state.on_table(side) if each.marker not in state.busy] for side in Side)
    pairs = [(one, other) for one in blue for other in red if within(state, one.spot, other.spot, "combat_range")]
    groups = DisjointSet(stand for pair in pairs for stand in pair)
    for pair in pairs:
        groups.merge(*pair)
    live = {one for one, other in pairs if _can_hit(state, one, other) or _can_hit(state, other, one)}
    fighting = (group for group in groups.subsets() if group & live)
    ordered = [sorted(group, key=lambda each: (_BY_AGGRESSION.index(each.order), each.marker)) for group in fighting]
    return sorted(ordered, key=lambda group: group[0].marker)


def combats(state: State) -> list[Fight]:
    """A combat for each melee, started by the side with the most aggressive order and the supplies to start one."""
    starved = {name for name, line in lines_known(state).items() if line.state in STARVED}
    fights = []
    for group in melees(state):
        for lead in (stand for stand in group if stand.name not in starved):
            attackers = [stand for stand in group if stand.side is lead.side and stand.name not in starved]
            near = [each for each in group if any(within(state, each.spot, a.spot, "combat_range") for a in attackers)]
            defenders = [stand for stand in near if stand.side is not lead.side]
            defenders.sort(key=lambda target: not any(_can_hit(state, stand, target) for stand in attackers))
            if any(_can_hit(state, stand, defenders[0]) for stand in attackers):
                fights.append(Fight(*(tuple(stand.name for stand in side) for side in (attackers, defenders))))
                break
    return fights


def with_hits(state: State, stands: list[Stand], hits: int) -> State:
    """The state once one side of a combat is hit. If its owner has a choice, the hits wait for it."""
    side = stands[0].side
    if not hits:
        return state.told(f"{side.title()} takes no hits.", side)
    if not (state.rules.owner_takes_hits and stands[1:] and hits < sum(stand.sp for stand in stands)):
        return _on_the_strongest(state, stands, hits)
    state = replace(
        state, unshared_hits=(*state.unshared_hits, UnsharedHits(tuple(stand.marker for stand in stands), hits))
    )
    return state.told(f"{listed(each.name for each in stands)} have {counted(hits, 'hit')} to share.", side)


def able_to_take(state: State, due: UnsharedHits) -> list[Stand]:
    """The stands that can still take some hits."""
    return [stand for stand in map(state.stand, due.stands) if stand.on_table]


@checked
class TakeHits(PhaseAction):
    """Put some of a combat's hits on a stand that fought; any left as the phase ends fall on the strongest."""

    stand: Title
    hits: Annotated[Points, Field(ge=1)] = 1

    phases = (Phase.COMBAT,)

    def _check(self, state: State) -> None:
        stand, due = state.present(self.stand), self._due(state)
        if self.hits > min(due.hits, stand.sp):
            facts = f"{stand.name} has {stand.sp} SP, and {counted(due.hits, 'hit')} to share"
            raise impossible("Casualties", f"{facts}. Give it no more than {min(due.hits, stand.sp)}.")

    def apply(self, state: State, dice: Dice) -> State:
        due = self._due(state)
        unshared_hits = (
            replace(each, hits=each.hits - self.hits) if each is due else each for each in state.unshared_hits
        )
        return with_losses(
            replace(state, unshared_hits=tuple(each for each in unshared_hits if each.hits)),
            state.stand(self.stand),
            self.hits,
        )

    def _due(self, state: State) -> UnsharedHits:
        stand = state.stand(self.stand)
        for due in state.unshared_hits:
            if stand.marker in due.stands:
                return due
        raise impossible("Casualties", f"{stand.name} has no hits to share.")


def take_the_rest(state: State, dice: Dice) -> State:
    for due in state.unshared_hits:
        if stands := able_to_take(state, due):
            state = _on_the_strongest(state, stands, due.hits)
    return replace(state, unshared_hits=())


def _on_the_strongest(state: State, stands: list[Stand], hits: int) -> State:
    """Each hit falls on whichever stand is then the strongest."""
    left = {stand: stand.sp for stand in stands}
    for _ in range(min(hits, sum(left.values()))):
        left[max(left, key=left.__getitem__)] -= 1
    for stand in stands:
        state = with_losses(state, stand, stand.sp - left[stand])
    return state
