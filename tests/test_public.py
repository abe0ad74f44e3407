"""A program written against a release keeps working in every later one."""

import ast
import importlib
from itertools import groupby

import pytest

from scripts.public import pins, signature

PINS = list(pins())


def test_just_the_pinned_names_are_exported():
    for module, pinned in groupby(PINS, lambda pin: pin.module):
        names = [pin.name for pin in pinned if not (pin.owner or pin.returned)]
        assert sorted(importlib.import_module(module).__all__) == sorted(names)


def parameters(text):
    """The names and defaults of those that may go by position, and of those that must be named."""
    found = ast.parse(f"def _{text}: ...").body[0].args
    defaults = [None] * (len(found.args) - len(found.defaults)) + found.defaults
    pairs = zip([*found.args, *found.kwonlyargs], [*defaults, *found.kw_defaults], strict=True)
    spelt = [(each.arg, default and ast.unparse(default)) for each, default in pairs]
    return spelt[: len(found.args)], {*spelt[len(found.args) :], *[("**", "")] * bool(found.kwarg)}


def still_takes(pinned, present):
    """Whether every call that fitted the pinned signature fits the present one."""
    (old, old_named), (new, new_named) = parameters(pinned), parameters(present)
    added = {*new[len(old) :], *new_named}
    return (
        new[: len(old)] == old and old_named <= added and all(default is not None for _, default in added - old_named)
    )


def test_every_pinned_call_still_works():
    present = {pin: signature(pin.thing) for pin in PINS if pin.signature}
    assert [(pin.name, now) for pin, now in present.items() if not still_takes(pin.signature, now)] == []


@pytest.mark.parametrize(
    ("present", "fits"),
    [
        ("(a, b=1, c=2, *, d=3, e=4)", True),
        ("(a, b=1, d=3)", True),
        ("(a, b=2, *, d=3)", False),
        ("(a, *, b=1, d=3)", False),
        ("(z, b=1, *, d=3)", False),
        ("(a, b=1)", False),
        ("(a, b=1, *, d=3, e)", False),
    ],
)
def test_the_check_tells_an_addition_from_a_break(present, fits):
    assert still_takes("(a, b=1, *, d=3)", present) == fits
