"""The Day tab: the cycle, the token, the lengths, and the chart's own editor."""

from collections.abc import Sequence
from functools import partial
from typing import TYPE_CHECKING, Any

from kit.desk.form import Form
from kit.games.memoir.day import Cycle
from kit.games.memoir.desks.play_panel import fill_air_check, fill_end_turn
from kit.games.memoir.house_rules import CHART, TimeOfDay
from kit.games.memoir.turns import CYCLES, SetTime
from kit.play.actions import AmendRules
from kit.play.names import unused

if TYPE_CHECKING:
    from kit.games.memoir.desks.battle_desk import BattleDesk

ABOUT = {
    Cycle.FIXED: "The token climbs a step when its turns are up, and wraps from top to bottom.",
    Cycle.RANDOM: "A step marked with stars lasts that many turns. From any other, each star on four dice is a step.",
    Cycle.NIGHT: "Each star adds a hex of visibility, until it is day.",
    Cycle.REVERSED: "Each star takes a hex of visibility, until it is night.",
}


def fill_day(form: Form, desk: "BattleDesk") -> None:
    fill_end_turn(form, desk)
    views = {"Set up": _cycle, "Edit the chart": _chart, "Air Check": _air_check}
    views[form.toggles("day", views)](form, desk)


def _cycle(form: Form, desk: "BattleDesk") -> None:
    state, cycles = desk.game.state, {name: cycle for cycle, name in CYCLES.items()}
    form.choice("Cycle", cycles, CYCLES[state.cycle], lambda name: desk.do(SetTime(cycle=cycles[name])))
    form.say(ABOUT[state.cycle], "faint")
    times = [time.name for time in state.day.chart]
    form.choice("Time", times, state.token.time.name, lambda name: desk.do(SetTime(name)))
    for step, time in enumerate(state.day.chart):
        if time.timed:
            form.number(f"{time.name} lasts", time.turns, partial(_change, desk, step, "turns"))
    if state.rules.chart_is_assumed and not state.cycle.official:
        form.say(
            "Most of the printed chart is lost: only five names, Night's 1 and Afternoon's 6 are known. "
            "If you have it, put ours right with Edit the chart.",
            "faint",
        )


def _air_check(form: Form, desk: "BattleDesk") -> None:
    form.say("For a plane on your own board: give its hex's terrain value and the enemy units next to it.", "faint")
    fill_air_check(form, desk, None)


def _chart(form: Form, desk: "BattleDesk") -> None:
    state = desk.game.state
    if state.cycle.official:
        form.say("The official night rules don't use the chart. Choose another cycle to edit it.")
        return
    chart = state.rules.chart
    desk.step = step = min(desk.step, len(chart) - 1)
    time, names = chart[step], [each.name for each in chart]
    form.choice("Editing", names[::-1], time.name, lambda name: setattr(desk, "step", names.index(name)))
    form.entry("Name", time.name, partial(_change, desk, step, "name"))
    with form.row():
        form.number("Visibility", time.visibility, partial(_change, desk, step, "visibility"))
        form.number("Turns", time.turns, partial(_change, desk, step, "turns"))
    form.tick("Lasts its turns in the Random Cycle too", time.timed, partial(_change, desk, step, "timed"))
    others, new = [*chart[:step], *chart[step + 1 :]], TimeOfDay(unused("New step", names), time.visibility)
    with form.row():
        form.button("Add above", partial(_insert, desk, chart, step + 1, new))
        form.button("Up", partial(_insert, desk, others, step + 1, time), enabled=step < len(others))
        form.button("Down", partial(_insert, desk, others, step - 1, time), enabled=step > 0)
        form.button("Remove", partial(_amend, desk, others), enabled=bool(others))
    form.button("Back to the usual chart", partial(_amend, desk, CHART), enabled=chart != CHART)
    form.say("Click a step to edit it. The Rules tab keeps your chart as a TOML file, for other games.", "faint")


def _amend(desk: "BattleDesk", chart: Sequence[TimeOfDay]) -> bool:
    return desk.do(AmendRules({"chart": chart}))


def _insert(desk: "BattleDesk", chart: Sequence[TimeOfDay], step: int, time: TimeOfDay) -> None:
    if _amend(desk, [*chart[:step], time, *chart[step:]]):
        desk.step = step


def _change(desk: "BattleDesk", step: int, part: str, value: Any) -> None:
    chart = list(desk.game.state.rules.chart)
    chart[step] = chart[step]._replace(**{part: value})
    _amend(desk, chart)
