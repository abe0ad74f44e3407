"""The Edit tab: the umpire's hand on the order of battle and the weather."""

from functools import partial
from typing import TYPE_CHECKING

from kit.desk.form import Form
from kit.desk.uploads import fill_downloads, fill_upload
from kit.files.sheets.cells import File
from kit.games.megablitz.desks.aim import Aim
from kit.games.megablitz.mustering import Correct, Deploy, Disband, Enlist, Muster, Weather, making_way
from kit.games.megablitz.phases import Phase
from kit.games.megablitz.ratings import AIRCRAFT, Mobility, Quality, Role, Side
from kit.games.megablitz.rosters import formations_bytes, formations_in
from kit.games.megablitz.stands import Formation, Stand
from kit.play.checked import Point
from kit.play.names import counted, unused

if TYPE_CHECKING:
    from kit.games.megablitz.desks.battle_desk import BattleDesk

NEW = "A new formation"
OWN = "Its formation's"
BOTH = "both sides"


def fill_edit(form: Form, desk: "BattleDesk") -> None:
    form.tick("Poor weather", desk.known.poor_weather, lambda poor: desk.do(Weather(poor)))
    pages = {"Change a stand": _fill_change, "Add a stand": _fill_muster, "Sheet": _fill_sheet}
    pages[form.toggles("edit", pages)](form, desk)


def _fill_change(form: Form, desk: "BattleDesk") -> None:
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
        desk.aim_button(form, "Put it somewhere", Aim(f"Click where {stand.name} goes.", partial(Deploy, stand.name)))
    if state.phase is Phase.SET_UP:
        with form.row():
            desk.action_button(form, "Disband it", Disband(stand.name))
            desk.action_button(form, "And its formation", Disband(stand.formation))


def _fill_muster(form: Form, desk: "BattleDesk") -> None:
    state = desk.known
    formation = form.choice("In", [*state.formations, NEW])
    if formation in state.formations:
        side = state.formations[formation][0].side
    else:
        with form.row():
            formation, side = form.entry("Called", unused("Brigade", state.formations)), form.choice("", Side)
    with form.row():
        role, sp = form.choice("", (role for role in Role if role is not Role.UNKNOWN)), form.number("SP", 3)
    name = form.entry("Name", unused(role.title(), [*state.named, *state.formations]))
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
            desk.aim_button(form, "Place it", Aim(f"Click where {name} goes.", muster), primary=True)
        form.button("Keep it off the table", lambda: desk.do(muster()))


def _fill_sheet(form: Form, desk: "BattleDesk") -> None:
    if desk.known.phase is Phase.SET_UP:
        form.say("An order of battle has a row for each stand. It replaces the troops of each side that it lists.")
    else:
        form.say("The battle has begun, so the stands in a sheet arrive as reinforcements.")
    fill_upload(form, "Upload a sheet", partial(_muster_sheet, desk), "megablitz-order-of-battle.csv")
    form.say(f"Its x and y are table coordinates; bare numbers are {desk.known.table.unit.plural}.", "faint")
    side = form.choice("Download", [*Side, BOTH])
    write = partial(formations_bytes, desk.game, side=None if side == BOTH else side)
    fill_downloads(form, "Its stands", f"{side.capitalize()} order of battle", write)
    form.say("One side's sheet says nothing of the other, so it is safe to hand over.", "faint")


def _muster_sheet(desk: "BattleDesk", file: File) -> None:
    state, unit = desk.game.state, desk.known.table.unit
    if state.phase is Phase.SET_UP:  # only a first reading tells whose names the sheet is free to use
        state = making_way(state, formations_in(file, unit)[0])
    formations, findings = formations_in(file, unit, joining=state)
    if desk.do(Enlist(tuple(formations))):
        stands = counted(sum(len(formation.stands) for formation in formations), "stand")
        desk.tray.tell(f"Mustered {stands} from {file.name}. {findings.remarks}")
