"""Working a desk's widgets from Python, as the browser would."""

import html
import re

import ipywidgets


def widgets(box):
    for child in box.children:
        yield child
        if hasattr(child, "children"):
            yield from widgets(child)


def find(desk, label):
    """The control with a label, or the row of toggles that offers it."""
    for widget in widgets(desk):
        named = getattr(widget, "description", None) or getattr(widget, "label", None)
        if label in widget.options if isinstance(widget, ipywidgets.ToggleButtons) else named == label:
            return widget
    raise LookupError(f"No {label!r} on the desk, which says: {words(desk)}")


def press(desk, *labels):
    for label in labels:
        widget = find(desk, label)
        assert not widget.disabled, label
        if isinstance(widget, ipywidgets.Button):
            widget.click()
        else:
            widget.value = not widget.value if isinstance(widget, ipywidgets.Checkbox) else label


def enter(desk, label, value):
    find(desk, label).value = value


def key_of(desk, name):
    """The key of the thing on the map that goes by a name when the pointer is over it."""
    return next(mark.key for mark in desk.map.scene.marks if mark.key and mark.tip.partition("\n")[0] == name)


def gesture(desk, type, **fields):
    desk.map._handle_custom_msg({"type": type, **fields}, [])


def upload(desk, label, name, content):
    button = find(desk, label)
    button._handle_custom_msg({"type": "slice", "start": 0}, [memoryview(content)])
    button._handle_custom_msg({"type": "file", "name": name, "size": len(content)}, [])


def listed(menu):
    """The names that a menu offers, under each of its headings."""
    return {heading: [name for name, _ in entries] for heading, entries in menu.contents.sections}


def rules_file(desk):
    """The TOML that the Rules tab downloads."""
    press(desk, "Rules")
    return find(desk, "Download TOML").give()[1]


def words(desk):
    """All the text on the desk."""
    markup = " ".join(widget.value for widget in widgets(desk) if isinstance(widget, ipywidgets.HTML))
    return " ".join(html.unescape(re.sub(r"<[^>]+>", " ", markup)).split())
