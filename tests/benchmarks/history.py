"""Starting up, and long games."""

import json
import subprocess
import sys
import time
from functools import partial
from pathlib import Path
from statistics import median

import kit
from kit.games import megablitz, memoir
from kit.games.flames_of_war import chart, design
from kit.play.history import Record
from tests.benchmarks import Row, shown, times, typical

STEPS = 2000


def importing(names):
    """In a new process each time, less the time that Python takes to start."""

    def run(code):
        return median(times(subprocess.check_call, [[sys.executable, "-c", code]] * 7, time.perf_counter))

    return shown(run(f"import {names}") - run("pass"))


def raid():
    """A jeep patrol that shuffles to and fro, with the turn passing after every few moves."""
    game = chart.example()
    game.set_up()
    name = game.state.force("attacker").platoons[0].name

    def next_action():
        state = game.state
        centre = [sum(each.at[axis] for each in state.teams(name)) / len(state.teams(name)) for axis in (0, 1)]
        shuffle = chart.Move(name, (centre[0] + (-1) ** (state.turn % 2), centre[1]))
        options = [shuffle] * (not isinstance(game.steps[-1].action, chart.Move)) + [chart.EndTurn()]
        return next((each for each in options if not game.objections(each)), None) or game.suggestion()

    return game, next_action


def table_design():
    game = design.example()
    name = next(each.name for each in game.state.placed if not each.locked)
    return game, lambda: design.Shift(name, (0.1 * (-1) ** game.position, 0))


def day_cycle():
    return memoir.example(), memoir.EndTurn


def corps():
    return megablitz.example(), megablitz.EndPhase


def step_costs(game, next_action, steps):
    """The mean cost of the next twenty actions, and of undoing each, after so many steps."""
    while game.position < steps:
        game.do(next_action())
    doing, undoing = [], []
    for _ in range(20):
        doing += times(game.do, [next_action()])
        undoing += times(type(game).undo, [game])
        game.redo()
    return f"{shown(sum(doing) / 20)} and {shown(sum(undoing) / 20)}"


def loading(game, steps, read):
    """Of the game's first so many steps."""
    record = Record(game.seed, game.state_at(0), tuple(game.steps[:steps]), steps, game.state_at(steps))
    kit.save(game.from_record(record), "long.json")
    return typical(read, [Path("long.json")] * 3)


def reports():
    """The file's size, and the time to write it."""
    games = {"a whole raid": chart.autoplay(1)}
    for name, (game, next_action) in {"a raid": raid(), "Megablitz, the umpire's": corps()}.items():
        while game.position < STEPS:
            game.do(next_action())
        games[name] = game
    for name, game in games.items():
        side = "umpire" if isinstance(game, megablitz.Battle) else None
        taken = typical(partial(kit.write_report, game, side=side), [path := Path("report.html")])
        yield Row(f"Write a report of {game.position:,} steps: {name}", f"{taken}; {path.stat().st_size / 1e6:.1f} MB")


def figures():
    games = ", ".join(f"kit.games.{name}" for name in ("flames_of_war.chart", "megablitz", "memoir", "mortem"))
    libraries = f"shapely and pydantic alone: {importing('shapely, pydantic.dataclasses')}"
    yield Row("`import kit`", importing("kit"), f"with four games: {importing(games)}", libraries, "under 0.5 s")
    for name, make in {"raid": raid, "design": table_design, "Day Cycle": day_cycle, "Megablitz": corps}.items():
        game, next_action = make()
        early, usual, late = (step_costs(game, next_action, steps) for steps in (20, STEPS, 10 * STEPS))
        yield Row(f"An action and an undo at step 2,000: {name}", usual, late, f"at step 20: {early}", "the same")
        loads = (loading(game, steps, kit.load) for steps in (STEPS, 10 * STEPS))
        parsing = loading(game, STEPS, lambda path: json.loads(path.read_bytes()))
        yield Row(f"Load a save of 2,000 steps: {name}", *loads, f"`json.loads` alone: {parsing}", "under 2 s")
    yield from reports()
