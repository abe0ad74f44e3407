"""Uploading and downloading a force."""

from collections.abc import Callable
from functools import partial
from weakref import WeakKeyDictionary

from kit.desk.form import Form
from kit.desk.sheet_buttons import fill_downloads, fill_upload
from kit.files.grids import File
from kit.games.flames_of_war.forces import Force, Platoon
from kit.games.flames_of_war.rosters import force_bytes, force_in

_remarks: WeakKeyDictionary[Platoon, str] = WeakKeyDictionary()
"""What the reader said of an uploaded force, by its first platoon."""


def fill_force_upload(form: Form, force: Force, muster: Callable[[Force], object]) -> None:
    """`muster` puts the new force in the place of this one. The reader's notes show for as long as it stays there."""

    def take(file: File) -> None:
        new, findings = force_in(file, usual=force)
        _remarks[new.platoons[0]] = findings.remarks
        muster(new)

    fill_upload(form, "Upload a force", take, "force.csv")
    if force.platoons and (remarks := _remarks.get(force.platoons[0])):
        form.say(remarks, "faint")


def fill_force_downloads(form: Form, force: Force) -> None:
    if force.platoons:
        fill_downloads(form, "This force", force.name, partial(force_bytes, force))
