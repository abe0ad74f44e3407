"""The Play tab: handing the plain table over to a game's desk."""

from collections.abc import Mapping
from html import escape

from kit.desk.form import Form
from kit.desk.saver import Saver
from kit.play.names import counted
from kit.table.design.plan import Plan


def fill_hand_over(form: Form, plan: Plan, saver: Saver, notebooks: Mapping[str, str]) -> None:
    form.heading("Play on this table")
    if plan.faults:
        form.say(f"It has {counted(len(plan.faults), 'objection')}, which the game may raise again.")
    form.say("1. Save the table.", "strong")
    path = saver.fill(form, plan.table, form.entry("Call it", "My table"), "Save the table")
    form.say("2. Go to the game's desk.", "strong")
    for title, notebook in notebooks.items():
        form.html(f'<p>{escape(title)}<span class="zz-notebook">: run <i>{escape(notebook)}</i></span></p>')
    form.say(f"3. In its File tab, choose {path.stem} and press Open.", "strong")
    form.say("The File tab here keeps the whole design, with its locks, collection and history.", "faint")
