"""The Curtain tab, which anyone may see: who has the laptop next and, with no umpire, going on to the next phase."""

from functools import partial

from kit.desk.form import Form
from kit.files.saves import LARGEST, to_bytes
from kit.games.megablitz.desks.play_tab import ENDINGS, FOR_THE_SIDES, unsettled
from kit.games.megablitz.desks.viewer import ViewerDesk
from kit.games.megablitz.ratings import Phase, Viewer
from kit.games.megablitz.turn.mustering import Weather
from kit.games.megablitz.turn.overnight import Surrender
from kit.games.megablitz.turn.sequence import EndPhase
from kit.play.actions import AmendRules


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
