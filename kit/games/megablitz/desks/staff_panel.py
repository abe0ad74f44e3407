"""The tabs that only tell: the staff's returns, and a side's log and rules."""

from itertools import groupby
from typing import TYPE_CHECKING

from kit.desk.form import Form
from kit.files.saves import to_bytes
from kit.games.megablitz import returns
from kit.games.megablitz.phases import SEQUENCE, Phase
from kit.games.megablitz.ratings import Side, Supply, Viewer
from kit.games.megablitz.recce import dated
from kit.games.megablitz.state import State
from kit.games.megablitz.supply import lines_known

if TYPE_CHECKING:
    from kit.games.megablitz.desks.battle_desk import BattleDesk

MOST_SIGNALS = 80
COMBAT_STEPS = "Each combat: 5.1 supply, 5.2 orders, 5.3 total SP, 5.4 dice, 5.5 losses, 5.6 LOG for street fighting"


def fill_staff(form: Form, desk: "BattleDesk") -> None:
    with form.row():
        for side in (side for side in Side if desk.viewer.knows(side)):
            _download(form, desk, side)
        if not desk.trusted:  # the umpire has these on the File tab
            offer_save(form, desk, desk.viewer)
    pages = {"Supply": _supply, "Stands": _stands, "Reports": _reports, "Phases": _phases}
    pages[form.toggles("return", pages)](form, desk.known)


def _download(form: Form, desk: "BattleDesk", side: Side) -> None:
    def give() -> tuple[str, bytes]:
        view = desk.game.view(side)
        return f"{side.title()}, turn {view.state.turn}.html", view.situation_report().encode()

    form.download(f"{side.title()}'s situation report", give)


def offer_save(form: Form, desk: "BattleDesk", viewer: Viewer) -> None:
    """A button that downloads the battle as one viewer knows it."""

    def give() -> tuple[str, bytes]:
        return f"{viewer.title()}, turn {desk.known.turn}.json", to_bytes(desk.game.known_to(viewer))

    form.download(f"{viewer.title()}'s save", give)


def _supply(form: Form, state: State) -> None:
    rows = returns.forecast(state).rows
    form.table(
        ((name, log, pol, f"{nights}\nthen no {stock}") for name, log, pol, nights, stock in rows),
        ("Formation", "LOG", "POL", "Nights"),
    )
    short = [f"{name}\n{line}" for name, line in lines_known(state).items() if line.state is not Supply.NORMAL]
    form.table([each] for each in short)
    form.say("Any other stand is in Normal supply." if short else "Every stand is in Normal supply.", "faint")


def _stands(form: Form, state: State) -> None:
    rows = (
        (f"{name}\n{role}, {formation}", f"{sp} of {sp + lost}", order.title() or where)
        for name, formation, _, role, sp, lost, order, _, where in returns.stands(state).rows
    )
    form.table(rows, ("Stand", "SP", "Order"))


def _reports(form: Form, state: State) -> None:
    form.table((report.target, dated(state, report)) for report in reversed(state.reports))
    form.say(f"A report is stale after {state.rules.stale_after} turns{state.rules.note('stale_after')}.", "faint")


def _phases(form: Form, state: State) -> None:
    for phase in SEQUENCE:
        form.say(phase.caption, "strong" if phase.caption == state.caption else "faint")
        if phase is Phase.COMBAT:
            form.say(COMBAT_STEPS, "faint")


def fill_signals(form: Form, desk: "BattleDesk") -> None:
    latest = returns.log(desk.known).rows[-MOST_SIGNALS:]
    spells = [(when, " ".join(what for _, what in rows)) for when, rows in groupby(latest, key=lambda row: row[0])]
    for when, what in reversed(spells):
        form.say(when, "faint")
        form.say(what)
    if not latest:
        form.say("Nothing has happened yet.", "faint")


def fill_house_rules(form: Form, desk: "BattleDesk") -> None:
    form.say("The umpire can change any of these.", "faint")
    form.table((f"{meaning}\n{value}", standing) for _, value, standing, meaning in desk.known.rules.rows())
