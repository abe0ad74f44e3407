"""The exact odds of some fire. One hit on one team is branched through the rule, and the rest is arithmetic."""

from collections import defaultdict
from collections.abc import Callable, Iterable, Sequence
from fractions import Fraction
from functools import partial, reduce
from itertools import groupby
from math import lcm, prod
from operator import add, attrgetter, itemgetter, mul
from typing import NamedTuple

from kit.games.flames_of_war.battle.casualties import Harm
from kit.games.flames_of_war.battle.state import State
from kit.games.flames_of_war.combat.gunnery import Hit, Volley, harm_odds, hits_of, spread
from kit.play.frozen import cached_method
from kit.play.objections import impossible
from kit.play.odds import Odds

MOST_WAYS = 20_000
FATES = (None, Harm.BAILED_OUT, Harm.DESTROYED)
TOO_MANY = "So many teams can score in too many ways to count. Ask about fewer at a time."

Toll = tuple[int, int]
"""How many teams are destroyed, and how many are left bailed out."""

Effect = tuple[tuple[tuple[Harm | None, Fraction], ...], ...]
"""The chances of what a hit does to a team that is unhurt, and to one that is bailed out."""


class FireOdds(NamedTuple):
    """The odds of the `hits`, of the teams `destroyed` and of those left `bailed_out`; the chance of being `pinned`."""

    hits: Odds[int]
    destroyed: Odds[int]
    pinned: Fraction
    bailed_out: Odds[int]

    @classmethod
    def of(cls, hits: Odds[int], tolls: Odds[Toll], pinned: Fraction) -> "FireOdds":
        return cls(hits, tolls.map(itemgetter(0)), pinned, tolls.map(itemgetter(1)))


def volley_odds(state: State, plans: Odds[tuple[Volley, ...]], platoon: str) -> FireOdds:
    """What some volleys may do to a platoon, where which they are may itself be left to the dice."""

    def count(plan: Sequence[Volley], counts: Callable[[Hit], bool]) -> Odds[int]:
        each = (
            _hits(state, volley).map(partial(mul, sum(map(counts, volley.blast)) if volley.blast else 1))
            for volley in plan
        )
        return reduce(add, each, Odds({0: 1}))

    target = state.command(platoon)
    own = plans.then(lambda plan: count(plan, lambda hit: state.stand(hit.target).platoon == platoon))
    pinned = own.chance(lambda hits: target.pinned or state.rules.pins(target.hits + hits))
    return FireOdds.of(plans.then(lambda plan: count(plan, bool)), plans.then(Tolls(state).of_fire), pinned)


def _hits(state: State, volley: Volley) -> Odds[int]:
    one = Odds.of(partial(hits_of, state, volley._replace(dice=1)))
    return reduce(add, [one] * volley.dice, Odds({0: 1}))


def hit_odds(state: State, plan: Sequence[Volley]) -> Odds[tuple[Hit, ...]]:
    """The odds of each set of hits that some volleys may score."""
    none: tuple[Hit, ...] = ()
    scored = Odds({none: 1})

    def more(volley: Volley, counts: Odds[int], earlier: tuple[Hit, ...]) -> Odds[tuple[Hit, ...]]:
        return counts.map(partial(spread, volley, earlier))

    for volley in plan:
        if len(scored) * volley.dice > MOST_WAYS:
            raise impossible("Odds", TOO_MANY)
        scored = scored.then(partial(more, volley, _hits(state, volley)))
    return scored


class Tolls:
    """The losses that hits may cause in one state."""

    def __init__(self, state: State) -> None:
        self._state = state

    def of_fire(self, plan: Sequence[Volley]) -> Odds[Toll]:
        """By whichever has fewer cases: each set of hits, or each fate of the targets if all take them in one order."""
        orders = {tuple(hit.target for hit in volley.choices) for volley in plan}
        if len(orders) != 1 or any(volley.blast for volley in plan):
            return hit_odds(self._state, plan).then(self.of_hits)
        runs = [list(run) for _, run in groupby(plan, lambda volley: tuple(map(self._effect, volley.choices)))]
        counts = [reduce(add, (_hits(self._state, volley) for volley in run)) for run in runs]
        if len(runs) == 1:
            return counts[0].then(lambda hits: self.of_hits(spread(plan[0], (), hits)))
        if prod(3 if hit.armour is not None else 2 for hit in plan[0].choices) <= MOST_WAYS:
            return self._in_turn(plan)
        return hit_odds(self._state, plan).then(self.of_hits)

    def of_hits(self, hits: Iterable[Hit]) -> Odds[Toll]:
        taken = groupby(sorted(hits), attrgetter("target"))
        fates = [self._fate(self._condition(name), tuple(map(self._effect, own))) for name, own in taken]
        # One number holds both counts, so that the teams' odds can simply be added.
        worth = {None: 0, Harm.BAILED_OUT: 1, Harm.DESTROYED: len(fates) + 1}
        total = reduce(add, (fate.map(worth.__getitem__) for fate in fates), Odds({0: 1}))
        return total.map(lambda both: divmod(both, len(fates) + 1))

    def _in_turn(self, plan: Sequence[Volley]) -> Odds[Toll]:
        """Die by die, over the queue of targets: the first takes the next hit, and goes to the back.

        Targets that every hit treats alike are not told apart. Whole-number weights keep it quick.
        """
        sorts = list(zip(*(map(self._effect, volley.choices) for volley in plan), strict=True))
        conditions = (self._condition(hit.target) for hit in plan[0].choices)
        weights = {
            tuple(3 * sorts.index(sort) + FATES.index(now) for sort, now in zip(sorts, conditions, strict=True)): 1
        }
        for number, volley in enumerate(plan):
            effects = [sort[number] for sort in sorts]
            scale = lcm(*(chance.denominator for effect in effects for row in effect for _, chance in row))
            hit, miss = 7 - volley.score, (volley.score - 1) * scale
            sequels = [
                [
                    ((3 * sort + FATES.index(fate),), int(hit * scale * chance))
                    for fate, chance in _after(now, effect).items()
                ]
                for sort, effect in enumerate(effects)
                for now in FATES
            ]
            for _ in range(volley.dice):
                later = defaultdict(int, {queue: weight * miss for queue, weight in weights.items()} if miss else {})
                for queue, weight in weights.items():
                    for first, times in sequels[queue[0]]:
                        later[queue[1:] + first] += weight * times
                weights = later
        return Odds(weights).map(
            lambda queue: (sum(each % 3 == 2 for each in queue), sum(each % 3 == 1 for each in queue))
        )

    def _condition(self, name: str) -> Harm | None:
        return Harm.BAILED_OUT if self._state.stand(name).bailed_out else None

    @cached_method(None)
    def _effect(self, hit: Hit) -> Effect:
        return tuple(tuple(harm_odds(self._state, hit, bailed_out).items()) for bailed_out in (False, True))

    @cached_method(None)
    def _fate(self, now: Harm | None, effects: tuple[Effect, ...]) -> Odds[Harm | None]:
        if not effects:
            return Odds({now: 1})
        return self._fate(now, effects[:-1]).then(lambda so_far: _after(so_far, effects[-1]))


def _after(now: Harm | None, effect: Effect) -> Odds[Harm | None]:
    """A team's condition after one more hit."""
    harms = Odds(dict(effect[now is Harm.BAILED_OUT]))
    return harms.map(lambda harm: now if now is Harm.DESTROYED else harm or now)
