"""The buttons that bring a sheet in, and hand one out."""

from collections.abc import Callable, Sequence
from functools import partial
from html import escape
from typing import Any

import ipywidgets

from kit.desk.form import Form
from kit.files.disk import file_name
from kit.files.grids import LARGEST, File
from kit.files.sheets import ENDINGS
from kit.files.shipped import shipped

ACCEPTED = ".csv,.tsv,.txt,.xlsx,.xlsm,.xls,.ods,.geojson,.json"  # .xls and .ods, so as to say how to save them

_LABELS = {".csv": "CSV", ".xlsx": "Excel", ".geojson": "GeoJSON"}


def fill_upload(form: Form, label: str, take: Callable[[File], object], template: str) -> None:
    """A button to upload a sheet, and one to download its `template` from the examples."""
    with form.row():
        form.upload(label, lambda content, name: take(File(content, name)), ACCEPTED, LARGEST)
        offer_template(form, template)


def offer_template(form: Form, template: str) -> None:
    form.download("Template", lambda: (template, (shipped("examples") / template).read_bytes()))


def fill_downloads(
    form: Form, what: str, title: str, write: Callable[[str], bytes], endings: Sequence[str] = ENDINGS
) -> None:
    """A button for each format. `write` gives the content for a file's name."""

    def give(ending: str) -> tuple[str, bytes]:
        return file_name(title) + ending, write(file_name(title) + ending)

    with form.row():
        form.widget("caption", _caption, value=f"{escape(what)} as")
        for ending in endings:
            form.download(_LABELS[ending], partial(give, ending))


def _caption() -> Any:
    """Words that take no more of a row than they need."""
    return ipywidgets.HTML(layout={"flex": "none", "min_width": "64px", "align_self": "center"})
