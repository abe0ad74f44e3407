"""Reconnaissance: its tables and odds, announcing attempts and counter-recce, and rolling for them."""

from collections.abc import Iterator
from dataclasses import KW_ONLY, replace
from fractions import Fraction
from typing import Annotated, NamedTuple

import shapely
from pydantic import Field

from kit.games.megablitz.ratings import Mission, Phase, Quality, Role
from kit.games.megablitz.state.stands import Stand
from kit.games.megablitz.state.state import Attempt, Report, State, within
from kit.games.megablitz.turn import air
from kit.games.megablitz.turn.action import PhaseAction, too_far, with_losses
from kit.play.checked import NotASwitch, Point, Title, checked, whole_number
from kit.play.dice import D6, Dice
from kit.play.names import counted
from kit.play.objections import Objection, impossible
from kit.play.odds import Odds

QUALITY = {Quality.VETERAN: 1, Quality.TRAINED: -1, Quality.CONSCRIPT: -2, Quality.RAW: -3}


class Finding(NamedTuple):
    """A row of the printed table."""

    unit_type: bool
    order: bool
    rough_sp: bool
    identity: bool
    exact_sp: bool
    loss: bool


HEADINGS = ("unit type", "order", "SP within 1", "unit ID", "exact SP", "recce loses 1 SP")


def finding(score: int) -> Finding:
    return Finding(score >= 3, score >= 4, score >= 5, score >= 6, score >= 7, loss=score <= 0 or score >= 8)


def roll_score(dice: Dice, modifier: int, counter: int | None, scout: str = "", opponent: str = "") -> int:
    score = dice.roll(f"recce at {modifier:+}", scout, D6) + modifier
    return score if counter is None else score - dice.roll(f"counter-recce at {counter:+}", opponent, D6) - counter


def recce_odds(modifier: int = 0, counter: int | None = None) -> Odds[int]:
    """The odds of a recce score, given the sum of its modifiers and, if it is countered, of the counter-recce's.

    >>> recce_odds(modifier=1).chance(lambda score: score >= 5)
    Fraction(1, 2)
    """
    ours = whole_number(modifier, "the modifier", -99, 99)
    theirs = None if counter is None else whole_number(counter, "the counter-recce's modifier", -99, 99)
    return Odds.of(lambda dice: roll_score(dice, ours, theirs))


def chances(modifier: int, counter: int | None) -> dict[str, Fraction]:
    """The chance of each finding."""
    odds = recce_odds(modifier, counter).map(finding)
    return {heading: sum((p for row, p in odds.items() if row[n]), Fraction()) for n, heading in enumerate(HEADINGS)}


def modifiers(state: State, attempt: Attempt, earlier: tuple[Attempt, ...]) -> dict[str, int]:
    """Every printed modifier that applies to an attempt, made after some `earlier` ones."""
    scout, target = state.stand(attempt.scout), state.stand(attempt.target)
    hidden = bool(shapely.intersects_xy(state.ground.cover, *target.spot))
    repeats = sum((each.scout, each.target) == (attempt.scout, attempt.target) for each in earlier)
    return printed_modifiers(state, scout, hidden, repeats, attempt.aggressiveness)


def printed_modifiers(state: State, scout: Stand, hidden: bool, repeats: int, aggressiveness: int) -> dict[str, int]:
    every = {
        scout.quality.value: _quality(state, scout),
        "vision aids": 1 if scout.vision_aids else 0,
        "aircraft": 1 if scout.flies else 0,
        "aircraft over woods or a built-up area": -2 if scout.flies and hidden else 0,
        "poor weather": -1 if state.poor_weather else 0,
        "earlier attempts": repeats,
        "aggressiveness": aggressiveness,
    }
    return {cause: value for cause, value in every.items() if value}


def counter_modifier(state: State, stand: Stand) -> int:
    return _quality(state, stand) + stand.heavy


def _quality(state: State, stand: Stand) -> int:
    return QUALITY.get(stand.quality, state.rules.regular_recce)


def levels(state: State) -> range:
    """The aggressiveness that an attempt may have."""
    return range(0 if state.rules.cautious_recce else 1, 4)


def aggressiveness_faults(state: State, aggressiveness: int) -> Iterator[Objection]:
    if aggressiveness not in levels(state):
        yield Objection("Reconnaissance", "An attempt's aggressiveness is from +1 to +3.")


def announced(state: State) -> list[Attempt]:
    return [attempt for attempt in state.attempts if attempt.turn == state.turn]


def vantage(state: State, scout: Stand) -> tuple[Point, str] | None:
    """Where a stand looks from, and the house rule that says how far; None for aircraft that aren't on air recce."""
    sorties = (each for each in air.pending(state, Mission.AIR_RECCE) if each.aircraft == scout.marker)
    return (scout.spot, "recce_range") if scout.on_table else next(((each.at, "air_reach") for each in sorties), None)


def in_view(state: State, scout: Stand) -> list[Stand]:
    if not (post := vantage(state, scout)):
        return []
    return [each for each in state.on_table(scout.side.enemy) if within(state, post[0], each.spot, post[1])]


def scouts(state: State) -> list[Stand]:
    """The recce stands and aircraft that have an enemy in view."""
    able = (each for each in state.stands if each.fighting and (each.role is Role.RECCE or each.flies))
    return [each for each in able if in_view(state, each)]


def counters(state: State) -> list["CounterRecce"]:
    """Every counter-recce that the viewer may announce."""
    afoot = [each for each in dict.fromkeys(state.stand(each.scout) for each in announced(state)) if each.on_table]
    pairs = ((each, scout) for scout in afoot for each in state.on_table(scout.side.enemy) if each.role is Role.RECCE)
    offers = (CounterRecce(stand.name, scout.name) for stand, scout in pairs)
    return [offer for offer in offers if not any(offer.objections(state))]


def worth_looking(state: State) -> bool:
    """Whether 9.1 waits. To wait only for recce stands gives them away, so by default any enemies in view will do."""
    return bool(scouts(state)) or (state.rules.recce_bluff and any(in_view(state, each) for each in state.on_table()))


def worth_countering(state: State) -> bool:
    afoot = any(state.stand(each.scout).on_table for each in announced(state))
    return afoot and (state.rules.recce_bluff or bool(counters(state)))


@checked
class Recce(PhaseAction):
    """Announce an attempt by a recce stand, or by aircraft on air recce, with an aggressiveness from 0 to 3."""

    scout: Title
    target: Title
    _: KW_ONLY
    aggressiveness: Annotated[int, NotASwitch, Field(ge=0, le=3)] = 1

    phases = (Phase.RECCE,)

    def attempt(self, state: State) -> Attempt:
        """The attempt as it would be recorded."""
        scout, target = state.own(self.scout), state.stand(self.target)
        if target.side is scout.side or not target.on_table:
            raise impossible("Reconnaissance", f"{target.name} is not an enemy stand on the table.")
        # The odds may be asked in the set-up, before there are markers.
        return Attempt(state.turn, scout.marker or scout.name, target.marker or target.name, self.aggressiveness)

    def _faults(self, state: State) -> Iterator[Objection]:
        attempt, scout, target = self.attempt(state), state.stand(self.scout), state.stand(self.target)
        if not (post := vantage(state, scout)):
            raise impossible("Reconnaissance", f"{scout.name} is neither on the table nor flying air recce.")
        if scout.role is not Role.RECCE and not scout.flies:
            yield Objection("Reconnaissance", f"{scout.name} is a {scout.role} stand, not a recce stand.")
        yield from aggressiveness_faults(state, self.aggressiveness)
        yield from too_far(state, "Reconnaissance", f"{target.name} is {{}} off", post[0], target.spot, post[1])
        if sum(each.scout == attempt.scout for each in announced(state)) >= (most := state.rules.recce_attempts):
            limit = counted(most, "attempt") + state.rules.note("recce_attempts")
            yield Objection("Reconnaissance", f"{scout.name} has made its {limit} for this turn.")

    def apply(self, state: State, dice: Dice) -> State:
        scout, target = state.stand(self.scout), state.stand(self.target)
        state = replace(state, attempts=(*state.attempts, self.attempt(state)))
        return state.told(lambda name: f"{name(scout)} will recce {name(target)}, at +{self.aggressiveness}.")


@checked
class CounterRecce(PhaseAction):
    """Announce that a recce stand opposes every attempt by one enemy `scout` on the ground."""

    stand: Title
    scout: Title

    phases = (Phase.COUNTER_RECCE,)

    def _faults(self, state: State) -> Iterator[Objection]:
        stand, scout = state.own(self.stand), state.stand(self.scout)
        attempts = [each for each in announced(state) if each.scout == scout.marker]
        if scout.side is stand.side or not attempts or not scout.on_table:
            raise impossible("Counter-recce", f"{scout.name} is no enemy on the ground that has announced an attempt.")
        if stand.role is not Role.RECCE:
            yield Objection("Counter-recce", f"{stand.name} is a {stand.role} stand, not a recce stand.")
        if attempts[0].counter or any(each.counter == stand.marker for each in announced(state)):
            yield Objection("Counter-recce", "One stand counters one scout, and one of these is taken (assumed).")
        yield from too_far(state, "Counter-recce", f"{scout.name} is {{}} off", stand.spot, scout.spot, "recce_range")

    def apply(self, state: State, dice: Dice) -> State:
        stand, scout = state.stand(self.stand), state.stand(self.scout)
        attempts = tuple(
            replace(each, counter=stand.marker) if (each.turn, each.scout) == (state.turn, scout.marker) else each
            for each in state.attempts
        )
        return replace(state, attempts=attempts).told(lambda name: f"{name(stand)} will counter {name(scout)}.")


def is_stale(state: State, report: Report) -> bool:
    return state.turn - report.turn > state.rules.stale_after


def dated(state: State, report: Report) -> str:
    return f"{report} ({report.date.lower()}{'; stale' if is_stale(state, report) else ''})"


def resolve_recce(state: State, dice: Dice) -> State:
    """Roll for every attempt and declare its findings, then remove the losses."""
    losers = []
    for number, attempt in enumerate(state.attempts):
        if attempt.turn == state.turn and state.stand(attempt.target).on_table and state.stand(attempt.scout).fighting:
            state, loser = _resolved(state, attempt, state.attempts[:number], dice)
            losers += [loser] if loser else []
    for loser in losers:
        state = with_losses(state, state.stand(loser), 1)
    # Attempts count as repeated for as long as a scout keeps at one target, turn after turn.
    kept_up = {(each.scout, each.target) for each in announced(state) if state.rules.repeats_carry_over}
    return replace(state, attempts=tuple(each for each in state.attempts if (each.scout, each.target) in kept_up))


def _resolved(state: State, attempt: Attempt, earlier: tuple[Attempt, ...], dice: Dice) -> tuple[State, str]:
    """The state after one attempt, and the stand that it costs an SP, if any."""
    scout, target = state.stand(attempt.scout), state.stand(attempt.target)
    opponent = state.stand(attempt.counter) if attempt.counter else None
    counter = counter_modifier(state, opponent) if opponent else None
    modifier = sum(modifiers(state, attempt, earlier).values())
    score = roll_score(dice, modifier, counter, scout.name, opponent.name if opponent else "")
    found = finding(score)
    state = state.told(lambda name: f"{name(scout)} scores {score} against {name(target)}.")
    if found.unit_type:
        report = _report(state, scout, target, found, dice)
        state = replace(state, reports=(*state.reports, report)).told(
            f"Report on {target.marker}: {report}.", scout.side
        )
    if found.order:
        state = state.with_stands([replace(target, discovered=True)])
    pays = attempt.scout if scout_pays(state, score) else attempt.counter
    return state, pays if found.loss else ""


def scout_pays(state: State, score: int) -> bool:
    """Whether the SP that a score costs is the recce stand's, and not the counter-recce stand's."""
    return score <= 0 or state.rules.scout_pays_for_8


def _report(state: State, scout: Stand, target: Stand, found: Finding, dice: Dice) -> Report:
    sp = target.sp if found.rough_sp else None
    if found.rough_sp and not found.exact_sp:
        sp = max(target.sp + dice.roll("error in the SP reported", scout.name, state.rules.die("sp_error")), 0)
    identity = f"{target.name} of {target.formation}" if found.identity else ""
    unit_type = f"{target.role} ({target.mobility})"
    return Report(scout.side, target.marker, state.turn, state.date, unit_type, None, sp, found.exact_sp, identity)


def latest_reports(state: State) -> dict[str, Report]:
    """For each marker, the fullest report of the last turn that gave any."""
    ranked = sorted(state.reports, key=lambda each: (each.turn, each.exact, bool(each.identity), each.sp is not None))
    return {report.target: report for report in ranked}
