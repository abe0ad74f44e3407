"""The Combat and Engineering phases."""

from typing import TYPE_CHECKING

from kit.desk.form import Form
from kit.games.megablitz import air
from kit.games.megablitz.casualties import TakeHits, bearers
from kit.games.megablitz.combat import Fight, odds_of
from kit.games.megablitz.desks.air_panel import fill_air_combat, fill_strikes
from kit.games.megablitz.engineering import FinishWork, under_way
from kit.games.megablitz.stands import Stand
from kit.games.megablitz.supply import lines_known
from kit.play.names import counted
from kit.play.odds import per_cent

if TYPE_CHECKING:
    from kit.games.megablitz.desks.battle_desk import BattleDesk

MOST_HITS_SHOWN = 5


def fill_combat(form: Form, desk: "BattleDesk") -> None:
    state = desk.known
    _fill_casualties(form, desk)
    if desk.trusted and air.dogfights(state):
        fill_air_combat(form, desk)
        return
    if desk.trusted:
        fill_strikes(form, desk)
    fights = {f"{fight.attackers[0]} against {fight.defenders[0]}": fight for fight in desk.view.combats}
    if not fights:
        form.say("There are no more combats to fight.")
        return
    suggested = fights[form.choice("Combat", fights)]
    attackers, defenders = (_muster(form, desk, stands) for stands in suggested.sides(state))
    if form.tick("The other side starts it"):
        attackers, defenders = defenders, attackers
    if not attackers or not defenders:
        form.say("Tick a stand of each side.")
        return
    fight = Fight(attackers, defenders)
    if desk.trusted:
        desk.action_button(form, "Fight it", fight, primary=True)
    for side in (stands[0].side for stands in fight.sides(state) if state.viewer.knows(stands[0].side)):
        volleys = fight.volleys(state, side)
        odds, hits = odds_of(volleys), range(1, MOST_HITS_SHOWN + 1)
        form.say(f"{side.title()}: {'; '.join(map(str, volleys))}.")
        if any(odds):
            chances = [per_cent(odds.chance(least.__le__)) for least in hits]
            form.table([[f"{float(odds.mean()):.1f}", *chances]], ["Mean hits", *(f"{least}+" for least in hits)])
    form.say("The scores to hit are from a play aid, not the rule sheet. See Rules.", "faint")


def _fill_casualties(form: Form, desk: "BattleDesk") -> None:
    for toll in desk.known.tolls:
        if stands := bearers(desk.known, toll):
            form.say(f"{stands[0].side.title()} has {counted(toll.hits, 'hit')} to share out", "strong")
            for stand in stands:
                desk.action_button(form, f"A hit on {stand.name} ({stand.sp} SP)", TakeHits(stand.name))
    if desk.known.tolls:
        form.say("Any left as the phase ends fall on the strongest.", "faint")


def _muster(form: Form, desk: "BattleDesk", stands: list[Stand]) -> tuple[str, ...]:
    """Those of one side that join in, with first the one whose order sets the score to hit them."""
    lines = lines_known(desk.known)

    def joins(stand: Stand) -> bool:
        line = lines.get(stand.name)
        facts = f"{stand.sp} SP, {stand.order.title()}, {line.state}" if line else stand.order.title()
        return form.tick(f"{stand.name}: {facts}", True)

    joining = list(filter(joins, stands))
    names = [stand.name for stand in joining]
    if len({stand.order for stand in joining}) > 1:
        names.insert(0, form.choice(f"{stands[0].side.title()}'s lead", names))
    return tuple(dict.fromkeys(names))


def fill_engineering(form: Form, desk: "BattleDesk") -> None:
    state = desk.known
    form.say("The sheet gives no dice or times for this. A job that you leave goes on next turn.", "faint")
    for work in under_way(state):
        name = state.stand(work.engineer).name
        form.say(f"{name} is to {work.job}, as ordered for turn {work.since}.", "strong")
        with form.row():
            desk.action_button(form, "It is finished", FinishWork(name))
            desk.action_button(form, "It has failed", FinishWork(name, failed=True))
