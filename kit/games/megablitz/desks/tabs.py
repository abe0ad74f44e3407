"""The other tabs: the Curtain, which anyone may see; Staff; a side's Log and Rules; and Edit."""

from functools import partial
from itertools import groupby

from kit.desk.form import Form
from kit.desk.uploads import fill_downloads, fill_upload
from kit.files.saves import LARGEST, to_bytes
from kit.files.sheets.cells import File
from kit.games.megablitz.desks.play_tab import ENDINGS, FOR_THE_SIDES, unsettled
from kit.games.megablitz.desks.viewer import PendingClick, ViewerDesk
from kit.games.megablitz.ratings import AIRCRAFT, SEQUENCE, Mobility, Phase, Quality, Role, Side, Supply, Viewer
from kit.games.megablitz.sheet import formations_bytes, formations_in
from kit.games.megablitz.state.stands import Formation, Stand
from kit.games.megablitz.state.state import State
from kit.games.megablitz.state.supply import lines_known
from kit.games.megablitz.turn.mustering import Correct, Deploy, Disband, Enlist, Muster, Weather, making_way
from kit.games.megablitz.turn.overnight import Surrender
from kit.games.megablitz.turn.recce import dated
from kit.games.megablitz.turn.sequence import EndPhase
from kit.games.megablitz.views.view import forecast_rows, log_rows, stand_rows
from kit.play.actions import AmendRules
from kit.play.checked import Point
from kit.play.names import counted, unused
from kit.play.objections import BadFile


def fill_curtain(form: Form, desk: ViewerDesk) -> None:
    state, umpired = desk.known, desk.known.rules.umpire
    form.heading(state.caption)
    form.say(state.date, "faint")
    form.say("The curtain is drawn, and the map shows only what anyone can see. Who has the laptop?")
    sides = {Viewer.BLUE: "Blue", Viewer.RED: "Red"}
    due = next((each for each in sides if each not in desk.had_it), None)
    due = None if umpired and state.phase not in FOR_THE_SIDES else due
    for viewer, name in sides.items():
        form.button(f"I am {name}", partial(desk.hand_to, viewer), primary=viewer is due)
    if umpired:
        form.button("I am the umpire", partial(desk.hand_to, Viewer.UMPIRE), primary=not due)
    else:
        _fill_together(form, desk, ready=not due)
    form.tick("We have no umpire", not umpired, lambda none: desk.game.do(AmendRules({"umpire": not none})))
    if not umpired:
        form.say("When the game is over, untick this and be the umpire together, to see everything.", "faint")


def _fill_together(form: Form, desk: ViewerDesk, ready: bool) -> None:
    """What two players with no umpire do while both are looking."""
    state = desk.known
    if waiting := unsettled(desk):
        form.say("A combat or an air mission is still to be settled, by the side that starts it.", "strong")
    form.say("When both sides are done:", "faint")
    surrenders = state.phase.overnight and desk.ask(form.tick, "Starved stands with no way back surrender", False)
    ending = "End the night" if state.phase.overnight else ENDINGS.get(state.phase, "End the phase")
    form.button(ending, partial(_go_on, desk, surrenders), primary=ready and not waiting)
    form.tick("Poor weather", state.poor_weather, lambda poor: desk.do(Weather(poor)))
    with form.row():
        form.download("Download the game", lambda: (f"Megablitz, turn {state.turn}.json", to_bytes(desk.game)))
        form.upload("Upload a game or table", desk.open_upload, ".json", LARGEST)


def _go_on(desk: ViewerDesk, surrenders: bool) -> None:
    """End the phase, or the whole night, since where a night pauses betrays who is short or hurt."""
    game = desk.game
    if game.state.phase is Phase.SET_UP:  # an onlooker can't yet tell whether both sides have troops
        game.do(EndPhase())
    elif not desk.do(EndPhase()):
        return
    while game.state.phase.overnight and game.state.phase is not Phase.RESUPPLY:
        if surrenders and game.state.phase is Phase.SHORTAGES:
            # By marker, since the order of their names would tell which belong together.
            for marker in sorted(game.state.stand(name).marker for name in game.view(Viewer.UMPIRE).may_surrender):
                game.do(Surrender(marker))
        game.do(EndPhase())
    desk.had_it.clear()


MOST_SIGNALS = 80
COMBAT_STEPS = "Each combat: 5.1 supply, 5.2 orders, 5.3 total SP, 5.4 dice, 5.5 losses, 5.6 LOG for street fighting"


def fill_staff(form: Form, desk: ViewerDesk) -> None:
    with form.row():
        for side in (side for side in Side if desk.viewer.knows(side)):
            _download(form, desk, side)
        if not desk.trusted:  # the umpire has these on the File tab
            offer_save(form, desk, desk.viewer)
    pages = {"Supply": _supply, "Stands": _stands, "Reports": _reports, "Phases": _phases}
    pages[form.toggles("staff", pages)](form, desk.known)


def _download(form: Form, desk: ViewerDesk, side: Side) -> None:
    def give() -> tuple[str, bytes]:
        view = desk.game.view(side)
        return f"{side.title()}, turn {view.state.turn}.html", view.situation_report().encode()

    form.download(f"{side.title()}'s situation report", give)


def offer_save(form: Form, desk: ViewerDesk, viewer: Viewer) -> None:
    """A button that downloads the battle as one viewer knows it."""

    def give() -> tuple[str, bytes]:
        return f"{viewer.title()}, turn {desk.known.turn}.json", to_bytes(desk.game.known_to(viewer))

    form.download(f"{viewer.title()}'s save", give)


def _supply(form: Form, state: State) -> None:
    rows = forecast_rows(state).rows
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
        for name, formation, _, role, sp, lost, order, _, where in stand_rows(state).rows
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


def fill_signals(form: Form, desk: ViewerDesk) -> None:
    latest = log_rows(desk.known).rows[-MOST_SIGNALS:]
    spells = [(when, " ".join(what for _, what in rows)) for when, rows in groupby(latest, key=lambda row: row[0])]
    for when, what in reversed(spells):
        form.say(when, "faint")
        form.say(what)
    if not latest:
        form.say("Nothing has happened yet.", "faint")


def fill_house_rules(form: Form, desk: ViewerDesk) -> None:
    changed = "by the umpire" if desk.known.rules.umpire else "together, behind the curtain"
    form.say(f"These can be changed {changed}.", "faint")
    form.table((f"{meaning}\n{value}", standing) for _, value, standing, meaning in desk.known.rules.rows())


NEW = "A new formation"
OWN = "Its formation's"
BOTH = "both sides"


def fill_edit(form: Form, desk: ViewerDesk) -> None:
    if desk.trusted:
        form.tick("Poor weather", desk.known.poor_weather, lambda poor: desk.do(Weather(poor)))
    pages = {"Change a stand": _fill_change, "Add a stand": _fill_muster, "Sheet": _fill_sheet}
    pages[form.toggles("edit", pages)](form, desk)


def _fill_change(form: Form, desk: ViewerDesk) -> None:
    state = desk.known
    if not (names := [stand.name for stand in state.stands if stand.fighting]):
        form.say("There are no stands yet.")
        return
    stand = state.stand(form.choice("Stand", names, desk.selected, partial(setattr, desk, "selected")))
    form.number("SP", stand.sp, lambda sp: desk.do(Correct(stand.name, sp=sp)))
    if stand.role is Role.LOGISTIC:
        form.number("LOG", stand.log, lambda log: desk.do(Correct(stand.name, log=log)))
        form.number("POL", stand.pol, lambda pol: desk.do(Correct(stand.name, pol=pol)))
    if not stand.flies:
        desk.click_button(
            form, "Put it somewhere", PendingClick(f"Click where {stand.name} goes.", partial(Deploy, stand.name))
        )
    if state.phase is Phase.SET_UP:
        with form.row():
            desk.action_button(form, "Disband it", Disband(stand.name))
            desk.action_button(form, "And its formation", Disband(stand.formation))


def _fill_muster(form: Form, desk: ViewerDesk) -> None:
    state = desk.known
    formation = form.choice("In", [*state.formations, NEW])
    if formation in state.formations:
        side = state.formations[formation][0].side
    else:
        with form.row():
            formation, side = (
                form.entry("Called", unused("Brigade", state.formations)),
                form.choice("", filter(desk.viewer.knows, Side)),
            )
    with form.row():
        role, sp = form.choice("", (role for role in Role if role is not Role.UNKNOWN)), form.number("SP", 3)
    name = form.name("Name", unused(role.title(), [*state.named, *state.formations]))
    with form.row():
        mobility = Mobility.FOOT if role in AIRCRAFT else form.choice("", Mobility)
        stand = partial(Stand, name, role, sp, mobility, quality=form.choice("", Quality, Quality.REGULAR))
    if role is Role.LOGISTIC:
        with form.row():
            stand = partial(stand, log=form.number("LOG", 3), pol=form.number("POL", 3))
    elif role not in AIRCRAFT:
        depots = (each.name for each in state.stands if each.role is Role.LOGISTIC and each.side is side)
        depot = form.choice("Supply", [OWN, *depots])
        stand = partial(stand, depot="" if depot == OWN else depot)
    with form.row():
        amphibious = role not in AIRCRAFT and form.tick("Amphibian")
        heavy = role is Role.RECCE and form.tick("Heavy")
        vision_aids = role in (Role.RECCE, Role.RECCE_AIRCRAFT) and form.tick("Vision aids")

    def muster(at: Point | None = None) -> Muster:
        recruit = stand(at, amphibious=amphibious, heavy=heavy, vision_aids=vision_aids)
        return Muster(Formation(formation, side, (recruit,)))

    with form.row():
        if role not in AIRCRAFT:
            desk.click_button(form, "Place it", PendingClick(f"Click where {name} goes.", muster), primary=True)
        form.button("Keep it off the table", lambda: desk.do(muster()))


def _fill_sheet(form: Form, desk: ViewerDesk) -> None:
    if desk.known.phase is Phase.SET_UP:
        form.say("An order of battle has a row for each stand. It replaces the troops of each side that it lists.")
    else:
        form.say("The battle has begun, so the stands in a sheet arrive as reinforcements.")
    fill_upload(form, "Upload a sheet", partial(_muster_sheet, desk), "megablitz-order-of-battle.csv")
    form.say(f"Its x and y are table coordinates; bare numbers are {desk.known.table.unit.plural}.", "faint")
    side = form.choice("Download", [*Side, BOTH] if desk.trusted else [Side(desk.viewer)])
    write = partial(formations_bytes, desk.game, side=None if side == BOTH else side)
    fill_downloads(form, "Its stands", f"{side.capitalize()} order of battle", write)
    form.say("One side's sheet says nothing of the other, so it is safe to hand over.", "faint")


def _muster_sheet(desk: ViewerDesk, file: File) -> None:
    state, unit = desk.known, desk.known.table.unit
    if state.phase is Phase.SET_UP:  # only a first reading tells whose names the sheet is free to use
        state = making_way(state, formations_in(file, unit)[0])
    formations, problems = formations_in(file, unit, joining=state)
    if not all(desk.viewer.knows(each.side) for each in formations):
        raise BadFile(f"{file.name}: it lists the enemy's stands. Upload a sheet of only {desk.viewer.title()}'s.")
    if desk.do(Enlist(tuple(formations))):
        stands = counted(sum(len(formation.stands) for formation in formations), "stand")
        desk.tray.tell(f"Mustered {stands} from {file.name}. {problems.remarks}")
