"""Random players, and twins of a battle that differ only in Red's secrets."""

from dataclasses import replace
from random import Random

from hypothesis import strategies as st

from kit.games import megablitz as mb
from kit.games.megablitz.ratings import Intention, Job, Mobility, Order, Phase, Quality, Side
from kit.games.megablitz.state.state import Plot, Report, Signal, UnsharedHits, Work
from kit.games.megablitz.turn import air
from kit.games.megablitz.turn.combat import combats
from tests.games.megablitz.field import battle, depot, piece, stand

TERRAIN = [piece("river", 13, 0, 14, 40), piece("bridge", 12.8, 4.5, 14.2, 5.5), piece("built-up area", 10.5, 4, 12, 6)]
GROUND_ROLES = ("combat", "recce", "hq", "logistic", "engineer", "medical", "repair", "transport")


def skirmish(seed=1):
    """A little of everything, close enough to fight, with one turn to the day."""
    blue = [
        *(stand("A", (10, 5), sp=4), stand("Scouts", (10, 7), "recce", 2, "wheels"), stand("Chief", (10, 4), "hq", 1)),
        *(depot("Dump", (6, 5), log=1, pol=1), stand("Medics", (7, 6), "medical"), stand("Paras")),
        *(stand("Carrier", role="transport aircraft"), stand("Bomber", role="level bomber")),
    ]
    red = [
        *(stand("B", (11, 5)), stand("Screen", (12, 7), "recce"), stand("Sappers", (12.5, 4), "engineer")),
        *(depot("Train", (16, 5), log=2), stand("Hawk", role="fighter")),
    ]
    return battle(blue, red, TERRAIN, seed, daylight=(1, 1, 1, 1))


def any_action(game):
    """Mostly legal actions of the present phase, and now and then anything at all."""

    def choose(luck):
        if luck.random() < 0.15:
            return luck.choice(_offers(game.state, luck))
        timely = [each for _ in range(6) for each in _offers(game.state, luck) if each.phases != tuple(Phase)]
        legal = (each for each in luck.sample(timely, len(timely)) if not game.objections(each))
        return next(legal, mb.EndPhase()) if luck.random() < 0.6 else mb.EndPhase()

    return st.integers(0, 10**6).map(lambda seed: choose(Random(f"{seed} {game.position}")))


def _offers(state, luck):
    name, other = (luck.choice(state.stands).name for _ in range(2))
    who = luck.choice([name, luck.choice(list(state.formations))])
    spot, few, toss = (luck.uniform(8, 16), luck.uniform(2, 9)), luck.randrange(3), luck.random() < 0.5
    flying = luck.choice([each.aircraft for each in state.sorties] or ["Hawk"])
    scout, screen = luck.sample(["Scouts", "Screen"], 2)
    return [
        *(mb.PlaceOrder(who, luck.choice(["attack", "mobile", *Order])), mb.Move(who, spot, stop_short=toss)),
        *(mb.Task("Sappers", luck.choice(list(Job)), (13.5, 4.4)), mb.FinishWork("Sappers", failed=toss)),
        *(mb.Fly("Carrier", "transport", spot, cargo="Paras"), mb.Fly("Bomber", "level bombing", spot)),
        *(
            mb.Fly("Hawk", "close support", spot),
            mb.Intercept("Hawk", flying),
            mb.AirCombat(flying, fighter_losses=few, target_losses=few, driven_off=toss),
        ),
        *(
            mb.Land(flying, losses=few),
            mb.Strike(flying, name, losses=few),
            mb.Intend(name, luck.choice(list(Intention))),
        ),
        *(combats(state) if state.phase is Phase.COMBAT else [mb.Fight(name, other)]),
        *(mb.Resupply(who, log=few, pol=few), mb.Surrender(who), mb.Recover("Medics", name), mb.ReplaceHQ("Ours")),
        *(mb.Recce(scout, name, aggressiveness=few), mb.CounterRecce(scout, screen)),
        *(mb.Correct(name, sp=few), mb.Deploy(who, spot), mb.Weather(toss), mb.TakeHits(name)),
    ]


def disguised(state, seed):
    """The state with every one of Red's secrets changed, and nothing that Blue can see."""
    luck = Random(seed)
    red = [each for each in state.stands if each.side == "red"]
    aliases = {each.name: f"Secret {luck.random()}" for each in red}

    def twin(stand):
        shown = stand.discovered and state.phase is not Phase.DISCOVERED
        role = luck.choice(list(air.MISSIONS) if stand.flies else GROUND_ROLES)
        return replace(
            stand,
            name=aliases[stand.name],
            formation=f"Secret corps {luck.randrange(3)}",
            role=role,
            sp=luck.randint(1, 9) * stand.fighting,
            lost=luck.randrange(3),
            log=luck.randrange(5) * (role == "logistic"),
            pol=luck.randrange(5) * (role == "logistic"),
            nights=luck.randrange(3),
            quality=luck.choice(list(Quality)),
            mobility=luck.choice(list(Mobility)),
            **{key: luck.random() < 0.5 for key in ("amphibious", "heavy", "vision_aids", "halted")},
            next_order=stand.next_order if shown else luck.choice([None, *Order]),
        )

    reserve = stand("Secret reserve", side="red", formation="Secret corps 0")
    twins = luck.sample([*map(twin, red), reserve], len(red) + 1)
    standing = state.on_table(Side.RED)
    return replace(
        state,
        phase=luck.choice([each for each in Phase if each.overnight]) if state.phase.overnight else state.phase,
        stands=(*twins, *(each for each in state.stands if each.side == "blue")),
        plots=(
            *(Plot(each.marker, (each.at, (30, luck.randrange(40)))) for each in standing),
            *(each for each in state.plots if each.stand.startswith("Blue")),
        ),
        works=(*(Work(each.marker, Job.FIELDWORKS, each.at, state.turn + 1) for each in standing), *state.works),
        unshared_hits=(
            *(UnsharedHits((each.marker,), 1) for each in standing),
            *(each for each in state.unshared_hits if each.stands[0].startswith("Blue")),
        ),
        arrears=(),
        reports=(
            Report(Side.RED, "Blue 1", 1, "Secret date", "Secret type"),
            *(r for r in state.reports if r.side == "blue"),
        ),
        signals=(Signal("Secret hour", umpire="Secret", red="Secret"), *state.signals),
    )
