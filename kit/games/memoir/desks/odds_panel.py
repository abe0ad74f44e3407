"""The Odds tab: the light to come, a plane's chances, and who gains from the dark."""

from functools import partial
from typing import TYPE_CHECKING

from kit.desk.form import Form
from kit.draw.charts import Bars
from kit.games.memoir.forecast import LATER, Forecast, Wait
from kit.games.memoir.pieces import Side
from kit.play.names import counted
from kit.play.odds import per_cent

if TYPE_CHECKING:
    from kit.games.memoir.desks.battle_desk import BattleDesk

HORIZONS = (3, 6, 12, 18, 24, 36)
MEASURES = {
    "Hexes covered": ("cover", "Each unit's dice, added up over every hex that it can fire on."),
    "Dice on target": ("dice", "Each unit's dice for its best shot at an enemy."),
    "Hits": ("hits", "The average hits from each unit's best shot."),
}
FIREPOWER = "Firepower"


def fill_odds(form: Form, desk: "BattleDesk") -> None:
    views = {"Light": _light, "Planes": _planes, FIREPOWER: _firepower}
    views[form.toggles("odds", views, desk.odds_view, partial(setattr, desk, "odds_view"))](form, desk)


def _light(form: Form, desk: "BattleDesk") -> None:
    forecast = _forecast(form, desk)
    _wait(form, "dark", forecast.until_dark)
    _wait(form, "full daylight", forecast.until_daylight)


def _wait(form: Form, what: str, odds: Wait) -> None:
    likeliest = max(odds, key=odds.__getitem__)
    if likeliest == 0:
        form.say(f"It is {what} now.")
    elif odds.get(LATER) == 1:
        form.say(f"It won't be {what} in this many turns.")
    else:
        when = (
            f"won't be {what} so soon" if likeliest == LATER else f"will be {what} in {counted(int(likeliest), 'turn')}"
        )
        form.say(f"It {when}." if len(odds) == 1 else f"Most likely it {when} ({per_cent(odds[likeliest])}).")
        form.chart(Bars.of(f"Turns until {what}", odds), 140)


def _planes(form: Form, desk: "BattleDesk") -> None:
    forecast = _forecast(form, desk)
    if not desk.game.light.planes_stay:
        form.say("No plane may be up in this light.")
        return
    dice = form.choice("Air Check dice by day", range(9), 1)
    form.chart(forecast.plane_chart(dice), 200)
    note = desk.game.state.rules.note("air_check_downs")
    form.say(f"For a plane that is up now, and takes one Air Check on each later turn{note}.", "faint")


def _firepower(form: Form, desk: "BattleDesk") -> None:
    firepower = desk.game.firepower()
    measure, meaning = MEASURES[form.choice("Measure", MEASURES)]
    form.chart(firepower.chart(measure), 150)
    form.say(f"{meaning} Units are where they stand, and terrain takes no dice off.", "faint")
    turns = form.choice("Who gains over so many turns", HORIZONS, 6)
    rows = [
        (start, allies, axis, f"{gains.capitalize()} +{swing}%" if gains in list(Side) else "")
        for start, allies, axis, gains, swing in firepower.by_start(turns, measure).itertuples()
    ]
    form.table(rows, ["Start", "Allies", "Axis", "Gains"])
    form.say("Average firepower a turn. A gain is in a side's share of it, against endless daylight.", "faint")


def _forecast(form: Form, desk: "BattleDesk") -> Forecast:
    return desk.game.forecast(form.choice("Turns ahead", HORIZONS, desk.horizon, partial(setattr, desk, "horizon")))
