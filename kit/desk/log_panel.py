"""The Log tab: the latest steps, with their dice."""

from collections.abc import Callable, Sequence

from kit.desk.form import Form
from kit.desk.tray import throw_html
from kit.play.history import Step

LINES = 60


def fill_log(form: Form, latest: Callable[[int], Sequence[tuple[int, Step]]]) -> None:
    """`latest` gives up to so many steps with their numbers, the newest first."""
    steps = latest(LINES + 1)
    for number, step in steps[:LINES]:
        form.say(f"{number} · {step.entry.moment}", "faint")
        fill_step(form, step)
    if not 0 < len(steps) <= LINES:
        form.say("Slide back for earlier steps." if steps else "Nothing has happened yet.", "faint")


def fill_step(form: Form, step: Step) -> None:
    form.say(step.entry.line)
    form.html("".join(map(throw_html, step.throws)))
    for objection in step.overruled:
        form.say(f"The umpire overruled {objection}", "faint")
