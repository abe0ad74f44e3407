"""The panels that every battle's desk has: the forces, and the orders for the selected teams with their odds."""

from collections import defaultdict
from collections.abc import Callable
from fractions import Fraction
from functools import partial
from typing import Any

from kit.desk.form import Form
from kit.draw.charts import Bars
from kit.games.flames_of_war.analysis.odds import at_best, roll_odds
from kit.games.flames_of_war.battle.casualties import Harm
from kit.games.flames_of_war.battle.sight import gone_to_ground, lying_low, may_bombard, team_line
from kit.games.flames_of_war.battle.state import Melee, Phase, State
from kit.games.flames_of_war.battle.troops import Stand
from kit.games.flames_of_war.combat.assault import Assault, BreakOff, Counterattack, Strike, fled, kill_odds
from kit.games.flames_of_war.combat.by_hand import Casualty, Pin
from kit.games.flames_of_war.combat.door import BreakDoor, ShootDoor
from kit.games.flames_of_war.combat.shooting import Bombard, Shoot
from kit.games.flames_of_war.desks.battle_desk import BattleDesk
from kit.games.flames_of_war.drawing.overlays import nearest_enemies
from kit.games.flames_of_war.forces.teams import Platoon
from kit.games.flames_of_war.forces.weapons import weapon_name
from kit.games.flames_of_war.games.battle import Battle
from kit.games.flames_of_war.games.example_raid import GARRISON, RAIDERS
from kit.games.flames_of_war.games.examples import BERSAGLIERI, MOTOR_COMPANY
from kit.games.flames_of_war.movement.deployment import Deploy
from kit.games.flames_of_war.movement.garrison import post_in_words
from kit.games.flames_of_war.movement.limits import (
    ALLOWANCES,
    bog_die,
    bogging_checks,
    bogs,
    kept_from,
    moves_open,
    why_no_double,
    why_still,
)
from kit.games.flames_of_war.movement.move import DigIn, Move, digging_objections
from kit.games.flames_of_war.movement.transports import Dismount, Mount, SendToRear
from kit.games.flames_of_war.movement.walls import ScaleWall, walls_beside
from kit.games.flames_of_war.rules.ratings import GARRISON_ARMS, Arm, Going, Speciality
from kit.games.flames_of_war.scenarios.forces import Rate, points_allowed
from kit.games.flames_of_war.terrain.fort import Door, Level
from kit.games.flames_of_war.turn.starting import StartTurn
from kit.games.flames_of_war.turn.steps import EndStep, EndTurn
from kit.play.actions import Action
from kit.play.dice import D6, Die, Roll
from kit.play.names import counted, listed
from kit.play.objections import Illegal
from kit.play.odds import per_cent
from kit.table.geometry.shapes import carried
from kit.table.table import Side

WHEEL = 30  # degrees at a press
NEXT_STEPS = {Phase.MOVEMENT: "On to shooting", Phase.SHOOTING: "On to assaults"}


def fill_phase(form: Form, desk: BattleDesk[Any]) -> None:
    """The Starting, Shooting and Assault steps, which are the same in every mission."""
    state = desk.game.state
    if state.phase is Phase.STARTING:
        desk.action_button(form, "Roll and start the turn", StartTurn(), primary=True)
        fill_odds(form, desk.game, StartTurn())
    elif state.melee:
        _melee(form, desk, state, state.melee)
    else:
        _fire(form, desk)


def _melee(form: Form, desk: BattleDesk[Any], state: State, melee: Melee) -> None:
    if not melee.struck:
        odds = kill_odds(state)
        form.say(f"{melee.to_act} has charged home against {melee.against}.")
        form.chart(Bars.of("Teams destroyed", odds), height=130)
        desk.action_button(form, "Strike", Strike(), primary=True)
        return
    test = state.rules.test("motivation_test", state.command(melee.to_act).platoon.motivation)
    if melee.must_test:
        form.say(f"{melee.to_act} must counterattack, on a Motivation test of {test.legend}, or break off.")
    else:
        form.say(f"{melee.to_act} took no hit, so it may counterattack with no test, or break off.")
    desk.action_button(form, "Counterattack", Counterattack(), primary=True)
    inside = any(state.post(stand).inside for stand in state.members(melee.to_act))
    for label, leave in {"Break off": False, "Break off through the walls": True}.items():
        if inside or not leave:
            lost = len(state.members(melee.to_act)) - len(fled(state, melee, leave).members(melee.to_act))
            desk.action_button(form, f"{label} (loses {lost} at least)" if lost else label, BreakOff(leave=leave))


def _passing(die: Die[bool]) -> Fraction:
    return Fraction(sum(die.outcomes), len(die.outcomes))


def fill_gamble(form: Form, desk: BattleDesk[Any], label: str, action: Action[Any], won: Callable[[Any], bool]) -> None:
    """A button with its chance of success, or the reason why there is none."""
    if objections := desk.game.objections(action):
        form.say(f"{label}: no. {objections[0].message}", "faint")
    else:
        desk.action_button(form, f"{label}, {per_cent(desk.game.odds(action, won).chance(bool))}", action)


def fill_grip(form: Form, desk: BattleDesk[Any]) -> None:
    """The choices of what the mouse picks up, on which level of a fort, and what is shaded."""

    def changed(alone: bool) -> None:
        desk.together, desk.selected = not alone, ""

    if desk.game.state.fort:
        form.toggles("level", Level, desk.level, partial(setattr, desk, "level"))
        for stand in desk.stacked():
            where = "above" if desk.game.state.level(stand) is Level.BATTLEMENTS else "below"
            form.button(f"Pick {stand.name}, {where}", partial(desk.pick, stand))
    with form.row():
        form.tick("Single teams", not desk.together, changed)
        form.tick(
            "Fields of fire" if desk.game.mission.fort else "Show sight", desk.seeing, partial(setattr, desk, "seeing")
        )


def fill_endings(form: Form, desk: BattleDesk[Any], primary: bool, stepwise: bool = False) -> None:
    """If one is the `primary` button, it is the end of the turn or, `stepwise`, of this step."""
    if desk.game.state.on_table(desk.game.state.side):
        fill_grip(form, desk)
    with form.row():
        if label := NEXT_STEPS.get(desk.game.state.phase):
            desk.action_button(form, label, EndStep(), primary=primary and stepwise)
        desk.action_button(form, "End turn", EndTurn(), primary=primary and not stepwise)
    fill_odds(form, desk.game, EndTurn())


def fill_forces(form: Form, desk: BattleDesk[Any], editable: bool = True) -> None:
    """One side's platoons. Once they are no longer `editable`, they can still be rated as specialists."""
    state, side = desk.game.state, form.toggles("side", Side)
    form.say(_force_heading(state, side), "strong")

    def specialists(number: int) -> None:
        if state.fort or state.mission.fort:
            fill_ratings(form, state, state.force(side).platoons[number], desk.do)

    force = state.forces[state.player(side)]
    desk.editor.fill(form, force, state.rules, partial(desk.muster, side) if editable else None, specialists)
    names = {each.name for each in state.force(side).platoons}
    if not desk.editor.editing and (
        rated := sorted(f"{who}: {what}" for who, what in state.specialists if who in names)
    ):
        form.say(f"Special ratings. {'; '.join(rated)}.", "faint")
    if force.platoons in (each.platoons for each in (RAIDERS, GARRISON, MOTOR_COMPANY, BERSAGLIERI)):
        form.say("The example's points are invented and its figures unchecked. Enter your own from your list.", "faint")


def _force_heading(state: State, side: Side) -> str:
    force, allowed = state.force(side), points_allowed(state, side)
    if allowed is not None:
        return f"{force.name}: {force.points} of {allowed} points"
    if side is Side.ATTACKER or not state.mission.fort:
        return f"{force.name}: {force.points} points" if force.points else force.name
    if any(team.arm in GARRISON_ARMS for each in force.platoons for team in each.teams):
        return f"{force.name} (a Fortified Company: it owns the fort, so it defends)"
    return f"{force.name}. Only infantry and guns can man the walls, and this force has none."


def fill_ratings(form: Form, state: State, platoon: Platoon, do: Callable[[Rate], object]) -> None:
    def rate(speciality: Speciality, rated: bool) -> object:
        return do(Rate(platoon.name, speciality, rated=rated))

    form.say(f"{platoon.name} is rated as:")
    for speciality in Speciality:
        form.tick(speciality.title(), (platoon.name, speciality) in state.specialists, partial(rate, speciality))


def fill_post(form: Form, desk: BattleDesk[Any], teams: list[Stand]) -> None:
    """Who is selected, where it is, and what the fort does for it."""
    state, stand = desk.game.state, teams[0]
    form.say(desk.selected, "strong")
    _, section, level = state.post(stand)
    if teams[1:] or section is None:
        return
    facts = ["Concealed and in Bulletproof Cover from outside", "never Gone to Ground"]
    if state.turn and lying_low(state, stand):
        facts.append("lying low")
    if stand.team.arm is not Arm.INFANTRY and not may_bombard(state, stand):
        facts.append("no bombardments")
    form.say(f"{post_in_words(state, stand).capitalize()}. {'; '.join(facts)}.", "faint")
    other = Level.GROUND if level is Level.BATTLEMENTS else Level.BATTLEMENTS
    climb = (Deploy if desk.is_deploying(stand) else Move)(stand.name, level=other)
    if not desk.game.objections(climb):
        desk.action_button(form, "Go up to the battlements" if level is Level.GROUND else "Go down to the ports", climb)


def fill_moves(form: Form, desk: BattleDesk[Any], teams: list[Stand]) -> None:
    """What is left of the selected teams' move, and what they may do instead."""
    state, who = desk.game.state, desk.selected
    free = [stand for stand in teams if not why_still(state, stand)]
    left = _moves_in_words(state, max(free or teams, key=lambda stand: stand.progress.distance), desk.double)
    form.say(left + _risks(state, teams[0]) if free else left, "faint")
    fill_transports(form, desk)
    with form.row():
        if free[1:]:
            _wheels(form, desk, free)
        if not desk.game.objections(back := desk.game.put_back(who)):
            desk.action_button(form, "Put back", back, tip=f"Return {back.who} to where it began this step")
    if not free:
        return
    if climbers := [s for s in free if state.fort and s.team.arm is Arm.INFANTRY and walls_beside(state, s)]:
        if climbers[1:] and not desk.game.objections(ScaleWall(who)):
            desk.action_button(form, "Scale the wall, each that can", ScaleWall(who))
        else:
            fill_gamble(form, desk, "Scale the wall", ScaleWall(who), lambda after: climbers[0].name in after.aloft)
    with form.row():
        form.tick("At the Double", desk.double, partial(setattr, desk, "double"))
        if any(not any(digging_objections(state, stand)) for stand in teams):
            chance = per_cent(_passing(_skill_die(state, teams[0])))
            desk.action_button(form, f"Dig in, {chance} each" if teams[1:] else f"Dig in, {chance}", DigIn(who))
        if edge := state.way_out(state.side):
            desk.action_button(form, f"Run {edge}", Move(who, edge, double=desk.double), tip="Make for the exit")


def _wheels(form: Form, desk: BattleDesk[Any], teams: list[Stand]) -> None:
    """A platoon wheels about whichever team is on the inside of the turn."""
    across = sorted(teams, key=lambda stand: carried(stand.at, turn=-teams[0].facing)[1])
    for way, pivot, turn in (("left", across[-1], WHEEL), ("right", across[0], -WHEEL)):
        wheel = Move(desk.selected, turn=turn, about=pivot.name, double=desk.double)
        desk.action_button(form, f"Wheel {way}", wheel, tip=f"{WHEEL}° about {pivot.name}")


def fill_transports(form: Form, desk: BattleDesk[Any]) -> None:
    """Getting on and off, for as many of the selected teams as may."""
    who = desk.selected
    orders = {"Mount up": Mount(who), "Dismount": Dismount(who), "Send to the rear": SendToRear(who)}
    if open_to_it := {label: order for label, order in orders.items() if not desk.game.objections(order)}:
        with form.row():
            for label, order in open_to_it.items():
                desk.action_button(form, label, order)


def _moves_in_words(state: State, stand: Stand, double: bool) -> str:
    if why := why_still(state, stand):
        return f"{stand.name} {why}."
    if double and (bar := next(why_no_double(state, stand, stand.progress.going), None)):
        return f"Can't move At the Double {bar}."
    words = dict(zip(ALLOWANCES, ("by road", "cross-country", "in rough going"), strict=True))
    left = moves_open(state, stand, double).items()
    options = [f"{state.show(length)} {words[going]}" for going, length in left if length > state.inch / 20]
    enemies = state.on_table(stand.side.enemy)
    away = ", but no nearer to an enemy that it sees" if any(kept_from(state, stand, enemies)) else ""
    return f"May move {', '.join(options)}{away}." if options else "Has no move left."


def _skill_die(state: State, stand: Stand) -> Die[bool]:
    return state.rules.test("skill_test", state.platoon_of(stand).skill)


def _risks(state: State, stand: Stand) -> str:
    """What a drag may roll for."""
    rough = [going for going in Going if going.is_rough and bogs(state, stand)]
    passes = {f"bog in {going}": _passing(bog_die(state, stand, going)) ** bogging_checks(state) for going in rough}
    if any(zone.mines for zone in state.ground.zones):
        passes["hit a mine"] = _passing(_skill_die(state, stand))
    chances = [f"{risk} {per_cent(1 - chance)}" for risk, chance in passes.items()]
    return f" Each team's chance to {', '.join(chances)}." if chances else ""


def _fire(form: Form, desk: BattleDesk[Any]) -> None:
    state, teams, target = desk.game.state, desk.chosen_teams(), desk.chosen_target()
    if attacking := bool(teams) and teams[0].side is state.side:
        fill_post(form, desk, teams)
        if state.door is Door.SHUT and state.side is not state.holder:
            _door(form, desk, teams)
        if aim := desk.bombardment(teams):
            _bombardment(form, desk, aim)
        if not aim or any(stand.team.direct_weapons for stand in teams):
            _attacks(form, desk, teams, target)
    elif not target:
        deed = "fire" if state.phase is Phase.SHOOTING else "charge"
        form.say(f"Click one of your teams to {deed}, or any team to enter a loss from the real table.")
    if stand := target or next(iter(teams), None):
        form.say(f"On the real table, {stand.name} is:", "faint")
        with form.row():
            for harm in Harm if stand.team.arm is Arm.VEHICLE else [Harm.DESTROYED]:
                desk.action_button(form, harm.capitalize().split()[0], Casualty(stand.name, harm))
            desk.action_button(form, "Pinned", Pin(stand.platoon), enabled=not state.command(stand.platoon).pinned)
    fill_endings(form, desk, primary=not attacking)


def _door(form: Form, desk: BattleDesk[Any], teams: list[Stand]) -> None:
    state = desk.game.state
    if state.phase is Phase.SHOOTING:
        busters = (stand for stand in teams if state.has(stand, Speciality.BUNKER_BUSTER) and not stand.progress.fired)
        if buster := next(busters, None):
            fill_gamble(form, desk, "Shoot at the door", ShootDoor(buster.name), lambda after: after.door_broken)
    else:
        gap, name = min((state.base(stand).distance(state.plan.door), stand.name) for stand in teams)
        if state.rules.door_draws_fire and not desk.game.objections(BreakDoor(name)):
            desk.action_button(form, "Break down the door, under fire", BreakDoor(name))  # too many ways to count
        elif gap <= state.inch:
            fill_gamble(form, desk, "Break down the door", BreakDoor(name), lambda after: after.door_broken)


def _attacks(form: Form, desk: BattleDesk[Any], teams: list[Stand], target: Stand | None) -> None:
    """A button for the target, or else for each enemy platoon that can be attacked; if none can, why not."""
    state = desk.game.state
    shooting = state.phase is Phase.SHOOTING
    names = [each.platoon for each in ([target] if target else nearest_enemies(state, teams))]
    if target and shooting:
        names = names if desk.together else [target.name]
        _shelter(form, state, teams[0], target)
    who = teams[0].platoon if desk.together else teams[0].name
    weapon = _weapon_choice(form, teams) if shooting else None
    # Two players each choose whether to fight on; against the automatic one, an assault is fought straight through.
    assault = partial(Assault, who, blow_by_blow=desk.solo.side is None)
    attacks = {name: Shoot(who, name, weapon=weapon) if shooting else assault(name) for name in names}
    objections = {name: desk.game.objections(action) for name, action in attacks.items()}
    for name in (name for name in names if not objections[name]):
        desk.action_button(form, f"{'Fire at' if shooting else 'Assault'} {name}", attacks[name], primary=True)
        fill_odds(form, desk.game, attacks[name])
    if all(objections.values()):
        form.say(objections[names[0]][0].message if names else "There is no enemy on the table.", "faint")


def _shelter(form: Form, state: State, viewer: Stand, target: Stand) -> None:
    if (line := team_line(state, viewer, target)).seen:
        held = {
            "Concealed": line.concealed,
            "in Bulletproof Cover": line.bulletproof,
            "Gone to Ground": line.concealed and gone_to_ground(state, target),
        }
        form.say(f"{target.name} is {listed(words for words in held if held[words]) or 'in the open'}.", "faint")


def _weapon_choice(form: Form, teams: list[Stand]) -> str | None:
    if not any(len(set(stand.team.direct_weapons)) > 1 for stand in teams):
        return None
    names = {weapon_name(weapon): weapon.name for stand in teams for weapon in stand.team.direct_weapons}
    return names.get(form.choice("With", ["the likeliest weapons", *names]))


def _bombardment(form: Form, desk: BattleDesk[Any], aim: Bombard) -> None:
    state = desk.game.state
    if objections := desk.game.objections(aim):
        form.say(objections[0].message, "faint")
        return
    desk.action_button(form, f"Bombard {aim.target}", aim, primary=True)
    fill_odds(form, desk.game, aim)
    if friends := [stand.name for stand in aim.caught(state) if stand.side is state.side]:
        form.say(f"The template also covers {listed(friends)}, of your own.", "strong")


def _fire_line(state: State, shot: Shoot | Bombard) -> str:
    try:
        odds = shot.resolved(state).odds(state)
    except Illegal as too_many:
        return too_many.objections[0].message
    chances = {
        "destroy a team": odds.destroyed.chance(bool),
        "bail one out": odds.bailed_out.chance(bool),
        "pin": odds.pinned,
    }
    words = (f"{per_cent(chance)} to {what}" for what, chance in chances.items() if chance or what != "bail one out")
    return f"{float(odds.hits.mean()):.1f} hits on average; {', '.join(words)}."


def fill_odds(form: Form, game: Battle, action: Action[Any]) -> None:
    """What a legal action is about to roll for, in small print."""
    if game.objections(action):
        return
    if isinstance(action, Shoot | Bombard):
        form.say(_fire_line(game.state, action), "faint")
    elif isinstance(action, Assault):
        chance = per_cent(game.stop_chance(action.platoon, action.target))
        form.say(f"Chance that it is stopped before it strikes a blow: {chance}.", "faint")
    else:
        for line in dict.fromkeys(_roll_line(roll) for roll in at_best(game.state, action)[1] if roll.die != D6):
            form.say(line, "faint")


def _roll_line(roll: Roll[Any]) -> str:
    if not roll.die.is_test:
        return f"{roll.purpose[0].upper()}{roll.purpose[1:]}: {table_line(roll.die)}"
    dice = f" on any of {counted(roll.count, 'die', 'dice')}" if roll.count > 1 else ""
    return f"{roll.actor}, {roll.purpose}: {roll.die.legend}{dice}, {per_cent(roll_odds(roll)['pass'])}."


def table_line(die: Die[Any]) -> str:
    rows = defaultdict(list)
    for outcome, chance in roll_odds(Roll("", "", die)).items():
        rows[chance].append(str(outcome))
    spans = (f"{', '.join(names)}: {per_cent(chance)}{' each' if names[1:] else ''}" for chance, names in rows.items())
    return f"{'; '.join(spans)}{die.note}."
