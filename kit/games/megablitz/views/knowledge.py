"""What each viewer knows, as a state of its own. Nothing is in it that isn't put there below."""

from collections.abc import Iterable, Sequence
from dataclasses import replace
from itertools import pairwise

from kit.games.megablitz.ratings import Order, Phase, Role, Viewer
from kit.games.megablitz.state.stands import Stand
from kit.games.megablitz.state.state import Signal, Sortie, State
from kit.games.megablitz.turn.engineering import under_way
from kit.play.actions import Action
from kit.play.checked import checked
from kit.play.dice import Dice
from kit.play.history import Record, Step
from kit.play.objections import Objection, impossible


def known_to(viewer: Viewer, state: State) -> State:
    """The battle as a viewer knows it. Every rule reads this as it reads the truth, so none can let a secret out."""
    if viewer is state.viewer:
        return state
    if state.viewer is not Viewer.UMPIRE and viewer is not Viewer.ONLOOKER:
        raise impossible("Secrets", f"This save holds only the {state.viewer} view. Ask the umpire for another.")

    def ours(name: str) -> bool:
        return viewer.knows(state.stand(name).side)

    own = [stand for stand in state.stands if viewer.knows(stand.side)]
    seen = [_as_seen(state, stand) for stand in state.stands if stand.marker and not viewer.knows(stand.side)]
    visible = under_way(state)
    return State(
        table=state.table,
        rules=state.rules,
        viewer=viewer,
        stands=(*own, *sorted(seen, key=lambda stand: (len(stand.marker), stand.marker))),
        phase=Phase.RESUPPLY if state.phase.overnight else state.phase,
        turn=state.turn,
        day=state.day,
        turns_today=state.turns_today,
        poor_weather=state.poor_weather,
        plots=tuple(plot for plot in state.plots if ours(plot.stand)),
        disputes=state.disputes,
        sorties=tuple(
            each if ours(each.aircraft) else Sortie(each.aircraft, each.mission, each.at, each.against, done=each.done)
            for each in state.sorties
        ),
        unshared_hits=tuple(due for due in state.unshared_hits if ours(due.stands[0])),
        works=tuple(
            sorted(
                (
                    work if ours(work.engineer) else replace(work, since=0)
                    for work in state.works
                    if ours(work.engineer) or work.done or work in visible
                ),
                key=lambda work: work.engineer,
            )
        ),
        busy=state.busy if state.phase is Phase.COMBAT else (),
        attempts=state.attempts,
        reports=tuple(report for report in state.reports if viewer.knows(report.side)),
        signals=tuple(
            Signal(each.when, **{viewer.value: line}) for each in state.signals if (line := getattr(each, viewer))
        ),
    )


def _as_seen(state: State, stand: Stand) -> Stand:
    """A stand as its enemy sees it: a marker, a place, and any order that has been turned face up."""
    shown = stand.discovered and state.phase is not Phase.DISCOVERED
    return Stand(
        stand.marker,
        Role.UNKNOWN,
        sp=0,
        at=stand.at,
        side=stand.side,
        marker=stand.marker,
        order=stand.order if state.turn else Order.STATIC,
        next_order=stand.next_order if shown else None,
        discovered=stand.discovered,
        fate=stand.fate,
    )


@checked
class News(Action[State]):
    """A step in one side's save. It says nothing of what was done, which may be a secret."""

    def objections(self, state: State) -> Iterable[Objection]:
        raise impossible("Saves", "News only stands for a step in one side's save, and can't be played.")

    def apply(self, state: State, dice: Dice) -> State:
        return state

    def describe(self, before: State, after: State) -> str:
        lines = (getattr(signal, after.viewer) for signal in after.signals[len(before.signals) :])
        return " ".join(lines) or f"On to {after.caption}."


def noticed(viewer: Viewer, truths: Sequence[State]) -> Record[State]:
    """A history of the changes that a viewer could notice, with no seed and no dice.

    The steps of a night run together, since where the night pauses betrays who is short or hurt.
    """
    states: list[State] = []
    heard: tuple[Signal, ...] = ()
    read = 0
    for truth in truths:
        known = known_to(viewer, replace(truth, signals=truth.signals[read:]))
        heard, read = heard + known.signals, len(truth.signals)
        known = replace(known, signals=heard)
        if states and (known, len(heard)) == (states[-1], len(states[-1].signals)):
            continue
        same_night = states and known.phase.overnight and known.moment == states[-1].moment
        if not same_night or truth is truths[-1]:
            states.append(known)
    steps = (Step.between(News(), *pair) for pair in pairwise(states))
    return Record(0, states[0], tuple(steps), len(states) - 1, states[-1])
