"""The Rules tab: every house rule with its standing, and an editor for one at a time."""

from collections.abc import Callable
from functools import partial
from typing import Any

from kit.desk.form import Form
from kit.files.toml_rules import LARGEST, rules_from_bytes, rules_to_bytes
from kit.play.actions import Action, AmendRules
from kit.play.house_rules import Rules, Standing
from kit.play.names import Name

_STANDINGS = (
    "Printed: on the rule sheet. Published: from a play aid, not checked against the rulebook. "
    "Assumed: our reading, which nothing confirms. If you own the book, put them right here."
)


def fill_rules(form: Form, rules: Rules, do: Callable[[Action[Any]], object]) -> None:
    rows = {key.replace("_", " "): (key, *rest) for key, *rest in rules.rows()}
    key, _, standing, meaning = rows[form.choice("Rule", rows)]
    form.say(f"{meaning} ({standing}).")

    def amend(value: Any) -> None:
        do(AmendRules({key: value}))

    _edit(form, rules, key, "Value", getattr(rules, key), amend)
    if standing is Standing.HOUSE_RULE:
        form.button("Back to the usual value", lambda: amend(type(rules).model_fields[key].default))
    with form.row():
        form.download("Download TOML", lambda: ("house-rules.toml", rules_to_bytes(rules)))
        form.upload(
            "Upload TOML",
            lambda *file: do(AmendRules(dict(rules_from_bytes(type(rules), *file)))),
            ".toml,.txt",
            LARGEST,
        )
    form.say(_STANDINGS, "faint")
    form.table((f"{name}\n{value}", standing) for name, (_, value, standing, _) in rows.items())


def _edit(form: Form, rules: Rules, key: str, label: str, value: Any, changed: Callable[[Any], None]) -> None:
    """An input for a value, or one for each of its parts."""
    if isinstance(value, bool):
        form.tick("Yes" if label == "Value" else label, value, changed)
    elif isinstance(value, Name):
        form.choice(label, rules.options(key, value), value, changed)
    elif isinstance(value, int | float):
        form.number(label, value, changed, step=1 if isinstance(value, int) else 0.1)
    elif isinstance(value, tuple):

        def part_changed(index: int, part: Any) -> None:
            changed((*value[:index], part, *value[index + 1 :]))

        names = getattr(value, "_fields", range(1, len(value) + 1))
        for index, (name, part) in enumerate(zip(names, value, strict=True)):
            name = f"{label} {name}".removeprefix("Value ").replace("_", " ")
            _edit(form, rules, key, name, part, partial(part_changed, index))
    else:
        form.entry(label, value, changed)
