"""Steps 9.3 to 9.5: rolling for the recce that was announced, and what comes of it."""

from dataclasses import replace

from kit.games.megablitz.books import Attempt, Report
from kit.games.megablitz.casualties import suffered
from kit.games.megablitz.recce import Finding, announced, counter_modifier, finding, modifiers, roll_score
from kit.games.megablitz.stands import Stand
from kit.games.megablitz.state import State
from kit.play.dice import Dice


def resolve_recce(state: State, dice: Dice) -> State:
    """Roll for every attempt and declare its findings, then remove the losses."""
    losers = []
    for number, attempt in enumerate(state.attempts):
        if attempt.turn == state.turn and state.stand(attempt.target).on_table and state.stand(attempt.scout).fighting:
            state, loser = _resolved(state, attempt, state.attempts[:number], dice)
            losers += [loser] if loser else []
    for loser in losers:
        state = suffered(state, state.stand(loser), 1)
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
    pays = attempt.scout if score <= 0 or state.rules.scout_pays_for_8 else attempt.counter
    return state, pays if found.loss else ""


def _report(state: State, scout: Stand, target: Stand, found: Finding, dice: Dice) -> Report:
    sp = target.sp if found.rough_sp else None
    if found.rough_sp and not found.exact_sp:
        sp = max(target.sp + dice.roll("error in the SP reported", scout.name, state.rules.die("sp_error")), 0)
    identity = f"{target.name} of {target.formation}" if found.identity else ""
    unit_type = f"{target.role} ({target.mobility})"
    return Report(scout.side, target.marker, state.turn, state.date, unit_type, None, sp, found.exact_sp, identity)
