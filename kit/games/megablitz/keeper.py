"""A battle on a real table, of which the kit keeps only the phases, the supplies and the recce rolls.

The clock and the night are the full game's own rules. For them, each formation is one logistic stand that feeds itself.
"""

from collections.abc import Iterator
from dataclasses import KW_ONLY, dataclass, replace
from fractions import Fraction
from typing import Annotated, Literal

from pydantic import Field, with_config

from kit.games.megablitz.house_rules import USUAL, HouseRules
from kit.games.megablitz.ratings import Mobility, Phase, Quality, Role, Side, Supply
from kit.games.megablitz.state.stands import Points, Stand
from kit.games.megablitz.state.state import State
from kit.games.megablitz.state.supply import supply_state
from kit.games.megablitz.turn import recce
from kit.games.megablitz.turn.mustering import Weather
from kit.games.megablitz.turn.sequence import PHASE_RULES, next_phase
from kit.play.actions import Action
from kit.play.checked import STRICTURES, NotASwitch, Title, checked, instance
from kit.play.dice import Dice
from kit.play.frozen import changed
from kit.play.game import Game
from kit.play.house_rules import rules_or
from kit.play.names import choose, listed, require_unique
from kit.play.objections import Objection, impossible
from kit.table.table import Table

REMINDERS = {
    Phase.SET_UP: "Add each formation whose LOG and POL you want counted, or none if you want only phases and recce.",
    Phase.REVEAL: "Both sides turn over their orders.",
    Phase.MOVEMENT: "Move every stand under its order. Where enemies would meet, each states its intention.",
    Phase.MISSIONS: "Place air missions, then counter air, and settle any air combat.",
    Phase.LANDINGS: "Land the troops and supplies that are carried by air.",
    Phase.COMBAT: "For each combat, check supply and orders, total the SP, roll a die for each and take the losses.",
    Phase.ENGINEERING: "Engineers finish their bridges, demolitions and fieldworks.",
    Phase.RESUPPLY: "The night's LOG and POL have been drawn. Add whatever arrives, and it will meet what is owed.",
    Phase.SHORTAGES: "Troops with no prospect of resupply surrender. Then medical and repair stands restore SP.",
    Phase.RECCE: "Announce recce, then counter-recce, and roll for each attempt.",
    Phase.NEW_HQ: "Replace any HQ that has been lost.",
    Phase.AIR_RETURN: "Aircraft return to their bases.",
    Phase.ORDERS: "Orders that recce has discovered go down face up. Then place the rest face down.",
}
"""The phases at which the keeper stops."""
AIR = (Phase.MISSIONS, Phase.LANDINGS, Phase.AIR_RETURN)
_BOOKKEEPING = (Phase.CLOCK, Phase.LOG, Phase.POL, Phase.SHORTAGES, Phase.RECCE)  # these open with no need of a map
ROUTES = (Supply.NORMAL, Supply.LOW, Supply.ISOLATED)


@with_config(STRICTURES)
@dataclass(frozen=True, kw_only=True)
class KeptState(State):
    aircraft: bool = True
    routes: tuple[tuple[str, Supply], ...] = ()  # as the players have judged them, for any formation

    def formation(self, name: str) -> Stand:
        return self.named[choose(name, self.named, "formation")]

    def route(self, formation: Stand) -> Supply:
        return dict(self.routes).get(formation.name, Supply.NORMAL)

    def supply(self, formation: Stand) -> Supply:
        return supply_state(None, formation.nights) if formation.nights else self.route(formation)


@checked
class NextPhase(Action[KeptState]):
    """Go on to the next phase in which the players have something to do, keeping the clock and the night's books."""

    def apply(self, state: KeptState, dice: Dice) -> KeptState:
        state = replace(state, signals=())
        while True:
            phase = next_phase(state)
            state = replace(state, phase=phase, turn=state.turn + (phase is Phase.REVEAL))
            if phase in _BOOKKEEPING:
                state = instance(PHASE_RULES[phase].opens(state, dice), KeptState, "the state")
            if phase in REMINDERS and (state.aircraft or phase not in AIR):
                return state

    def describe(self, before: KeptState, after: KeptState) -> str:
        return " ".join([*(signal.umpire for signal in after.signals), f"On to {after.caption}."])


@checked
class AirPhases(Action[KeptState]):
    """Say whether to stop at the phases for aircraft."""

    played: bool

    def apply(self, state: KeptState, dice: Dice) -> KeptState:
        return replace(state, aircraft=self.played)

    def describe(self, before: KeptState, after: KeptState) -> str:
        return f"The air phases are {'played' if self.played else 'passed over'}."


@checked
class AddFormation(Action[KeptState]):
    """Count a formation's supplies from now on. Only a `motorised` one uses POL."""

    name: Title
    side: Side = Side.BLUE
    _: KW_ONLY
    log: Points = 3
    pol: Points = 0
    motorised: bool = False

    def resolved(self, state: KeptState) -> "AddFormation":
        require_unique([*state.named, self.name], "formations")
        return self

    def apply(self, state: KeptState, dice: Dice) -> KeptState:
        mobility = Mobility.WHEELS if self.motorised else Mobility.FOOT
        depot = Stand(self.name, Role.LOGISTIC, 1, mobility, (0, 0), log=self.log, pol=self.pol)
        return state.with_stands([replace(depot, side=self.side, formation=self.name)])

    def describe(self, before: KeptState, after: KeptState) -> str:
        return f"{self.name} joins {self.side.title()}, with {self.log} LOG and {self.pol} POL."


@checked
class DropFormation(Action[KeptState]):
    """Stop counting a formation that has surrendered, been destroyed or left the battle."""

    formation: Title

    def resolved(self, state: KeptState) -> "DropFormation":
        return DropFormation(state.formation(self.formation).name)

    def apply(self, state: KeptState, dice: Dice) -> KeptState:
        return replace(
            state,
            stands=tuple(each for each in state.stands if each.name != self.formation),
            arrears=tuple(each for each in state.arrears if each.formation != self.formation),
            routes=tuple(each for each in state.routes if each[0] != self.formation),
        )

    def describe(self, before: KeptState, after: KeptState) -> str:
        return f"{self.formation} is out of the battle."


@checked
class AddStock(Action[KeptState]):
    """Add to a formation's "log" or "pol", or take from it with a negative `amount`."""

    formation: Title
    stock: Literal["log", "pol"]
    amount: Annotated[int, NotASwitch] = 1

    def _total(self, state: KeptState) -> int:
        return int(getattr(state.formation(self.formation), self.stock)) + self.amount

    def resolved(self, state: KeptState) -> "AddStock":
        if not 0 <= (total := self._total(state)) <= 99:
            raise impossible("Supply", f"That would leave {total} {self.stock.upper()}; a formation holds 0 to 99.")
        return replace(self, formation=state.formation(self.formation).name)

    def apply(self, state: KeptState, dice: Dice) -> KeptState:
        return state.with_stands([changed(state.formation(self.formation), **{self.stock: self._total(state)})])

    def describe(self, before: KeptState, after: KeptState) -> str:
        return f"{self.formation} now has {self._total(before)} {self.stock.upper()}."


@checked
class SupplyRoute(Action[KeptState]):
    """Say that a formation's route is "normal", "low" if it takes over two turns, or "isolated" if there is none."""

    formation: Title
    route: Supply

    def resolved(self, state: KeptState) -> "SupplyRoute":
        if self.route not in ROUTES:
            raise impossible("Supply", f"A route is {listed(ROUTES, 'or')}. Only nights without supply make it worse.")
        return replace(self, formation=state.formation(self.formation).name)

    def apply(self, state: KeptState, dice: Dice) -> KeptState:
        return replace(state, routes=tuple((dict(state.routes) | {self.formation: self.route}).items()))

    def describe(self, before: KeptState, after: KeptState) -> str:
        return f"The supply route of {self.formation} is {self.route.title()}."


@checked
class RollRecce(Action[KeptState]):
    """Roll for a side's recce attempt, after so many `earlier` ones on its target, which may be `hidden` from the air.

    Give the quality of any stand that opposes it as `counter`, and say whether that is `heavy` recce.
    """

    side: Side = Side.BLUE
    _: KW_ONLY
    quality: Quality = Quality.REGULAR
    aggressiveness: Annotated[int, NotASwitch, Field(ge=0, le=3)] = 1
    earlier: Points = 0
    vision_aids: bool = False
    aircraft: bool = False
    hidden: bool = False
    counter: Quality | None = None
    heavy: bool = False

    def objections(self, state: KeptState) -> Iterator[Objection]:
        if state.phase is not Phase.RECCE:
            yield Objection("Sequence of play", f"Recce belongs in phase 9, and this is {state.caption}.")
        yield from recce.aggressiveness_faults(state, self.aggressiveness)
        if self.aircraft and self.counter:
            yield Objection("Counter-recce", "Only a scout on the ground can be countered.")

    def modifiers(self, state: KeptState) -> tuple[int, int | None]:
        """The sum of the recce's modifiers, and of the counter-recce's if there is one."""
        role = Role.RECCE_AIRCRAFT if self.aircraft else Role.RECCE
        scout = Stand("Recce", role, quality=self.quality, vision_aids=self.vision_aids)
        ours = sum(recce.printed_modifiers(state, scout, self.hidden, self.earlier, self.aggressiveness).values())
        if not self.counter:
            return ours, None
        return ours, recce.counter_modifier(state, Stand("Counter", Role.RECCE, quality=self.counter, heavy=self.heavy))

    def chances(self, state: KeptState) -> dict[str, Fraction]:
        """The exact chance of each finding."""
        return recce.chances(*self.modifiers(state))

    def apply(self, state: KeptState, dice: Dice) -> KeptState:
        us, them = self.side.title(), self.side.enemy.title()
        score = recce.roll_score(dice, *self.modifiers(state), us, them)
        found = recce.finding(score)
        learnt = [what for what, known in zip(recce.HEADINGS[:-1], found, strict=False) if known]
        if found.exact_sp:
            learnt.remove("SP within 1")
        news = f"{us} scores {score}, and learns " + (f"the target's {listed(learnt)}." if learnt else "nothing.")
        if found.loss and recce.scout_pays(state, score):
            news += " The recce stand loses 1 SP."
        elif found.loss and self.counter:
            news += " The counter-recce stand loses 1 SP."
        return state.told(news)

    def describe(self, before: KeptState, after: KeptState) -> str:
        return after.signals[-1].umpire


class Keeper(Game[KeptState]):
    """A battle with no map. It has no secrets: whoever holds it sees both sides' supplies."""

    kind = "megablitz.keeper"
    state_type = KeptState
    actions = (NextPhase, AirPhases, AddFormation, DropFormation, AddStock, SupplyRoute, RollRecce, Weather)

    @property
    def table(self) -> None:
        """It has none; its state's is a blank."""

    @classmethod
    def audit(cls, state: KeptState) -> None:
        """Refuse a saved state that contradicts itself."""
        if state.phase not in REMINDERS:
            raise impossible("Saves", f"A scorekeeper never stops at {state.caption}.")
        for ration in state.arrears:
            for name in ration.stands:
                state.formation(name)


def scorekeeper(*, rules: HouseRules | None = None, seed: int = 1) -> Keeper:
    """The phases, supplies and recce rolls of a battle on a real table, with no map."""
    return Keeper(KeptState(table=Table(1, 1), rules=rules_or(rules, USUAL), stands=()), seed)
