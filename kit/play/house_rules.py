"""Every value that no rule sheet prints, with its standing, so that a player can correct it."""

from collections.abc import Hashable, Mapping
from functools import lru_cache
from inspect import Parameter, Signature
from os import PathLike
from typing import TYPE_CHECKING, Any, Self, TypeVar, cast

from pydantic import BaseModel, Field, ValidationError, model_validator

from kit.play.checked import STRICTURES, faults, instance
from kit.play.dice import Die
from kit.play.names import Name, choose, require_unique
from kit.play.objections import Illegal

if TYPE_CHECKING:
    import pandas as pd

T = TypeVar("T")
R = TypeVar("R", bound="Rules")


class Standing(Name):
    PRINTED = "printed"  # on the rule sheet
    PUBLISHED = "published"  # in a public play aid, but not checked against the rulebook
    ASSUMED = "assumed"  # our reading: nothing confirms it
    HOUSE_RULE = "house rule"  # changed by the player


def _setting(standing: Standing, value: T, meaning: str) -> T:
    return Field(value, description=meaning, json_schema_extra={"standing": standing})


def printed(value: T, meaning: str) -> T:
    """A house rule whose value is on the rule sheet."""
    return _setting(Standing.PRINTED, value, meaning)


def published(value: T, meaning: str) -> T:
    """A house rule whose value is from a play aid, and not checked against the rulebook."""
    return _setting(Standing.PUBLISHED, value, meaning)


def assumed(value: T, meaning: str) -> T:
    """A house rule whose value nothing confirms."""
    return _setting(Standing.ASSUMED, value, meaning)


class Rules(BaseModel):
    """A game's house rules; each game declares its own with `printed`, `published` and `assumed`."""

    model_config = STRICTURES | {"frozen": True, "validate_default": True, "title": "House rules"}

    def __init__(self, /, **values: Any) -> None:
        try:
            super().__init__(**values)
        except ValidationError as error:
            raise Illegal(*faults(error)) from None

    @classmethod
    def __pydantic_init_subclass__(cls, **options: Any) -> None:
        """For `help()`, to which pydantic would give pages of types. `to_frame` lists the values."""
        cls.__signature__ = Signature([Parameter("values", Parameter.VAR_KEYWORD)])

    @model_validator(mode="before")
    @classmethod
    def _spell_out(cls, values: Any) -> Any:
        if isinstance(values, Rules):
            instance(values, cls, "the rules")
        if not isinstance(values, Mapping):
            return values
        require_unique(map(str, values), "house rules")
        named = {choose(key, cls.model_fields, "house rule"): value for key, value in values.items()}
        return {key: _filled_in(value, cls.model_fields[key].default, key) for key, value in named.items()}

    @classmethod
    def read(cls, path: str | PathLike[str]) -> Self:
        """The usual rules, but for the values in a TOML file."""
        from kit.files.toml_rules import read_rules

        return read_rules(cls, path)

    def amended(self, changes: Mapping[str, Any]) -> Self:
        """These rules with some values changed."""
        named = {choose(key, type(self).model_fields, "house rule"): value for key, value in changes.items()}
        return type(self)(**dict(self) | {key: _filled_in(new, getattr(self, key), key) for key, new in named.items()})

    def standing(self, key: str) -> Standing:
        """How far one value can be trusted."""
        setting = type(self).model_fields[key]
        if getattr(self, key) != setting.default:
            return Standing.HOUSE_RULE
        return cast(dict[str, Standing], setting.json_schema_extra)["standing"]

    def note(self, *keys: str) -> str:
        """What to print after a sentence that leans on these values: " (assumed)", for one."""
        return _note(self, keys)

    def die(self, key: str, symbols: bool = False) -> Die[Any]:
        """The die whose faces a setting lists."""
        return Die(cast(tuple[Hashable, ...], getattr(self, key)), self.note(key), symbols)

    def options(self, key: str, present: Name) -> list[Name]:
        """The words that may stand in a setting where one stands now."""
        return list(type(present))

    def rows(self) -> list[tuple[str, str, Standing, str]]:
        """Each setting's key, value in words, standing and meaning."""
        settings = type(self).model_fields
        return [(k, in_words(v), self.standing(k), settings[k].description or "") for k, v in self]

    def to_frame(self) -> "pd.DataFrame":
        """A row for each setting."""
        import pandas as pd

        return pd.DataFrame(self.rows(), columns=["rule", "value", "standing", "meaning"]).set_index("rule")

    def __hash__(self) -> int:
        """Rules are a key of many caches, and hashing all their values each time would cost more than it saves."""
        return hash(type(self))

    def _repr_html_(self) -> str:
        return self.to_frame().to_html()

    def __repr_args__(self) -> list[tuple[str, Any]]:
        return [(key, value) for key, value in self if self.standing(key) == Standing.HOUSE_RULE]


def rules_or(rules: R | None, usual: R) -> R:
    """The rules that a caller gave, which must be of the same game as the usual ones; or else those."""
    return usual if rules is None else instance(rules, type(usual), "the rules")


@lru_cache(maxsize=256)
def _note(rules: Rules, keys: tuple[str, ...]) -> str:
    standings = {rules.standing(key) for key in keys}
    return next((f" ({s})" for s in (Standing.HOUSE_RULE, Standing.ASSUMED) if s in standings), "")


def _filled_in(value: Any, usual: Any, key: str) -> Any:
    """A row given as some of its parts by name, with the rest as they were."""
    if not (isinstance(value, Mapping) and hasattr(usual, "_asdict")):
        return value
    return usual._asdict() | {choose(name, usual._fields, f"part of {key}"): part for name, part in value.items()}


def in_words(value: Any) -> str:
    """A setting as a player would say it."""
    if isinstance(value, bool):
        return "yes" if value else "no"
    if isinstance(value, float):
        return f"{value:g}"
    if hasattr(value, "_asdict"):
        return ", ".join(f"{key.replace('_', ' ')} {in_words(part)}" for key, part in value._asdict().items())
    if isinstance(value, tuple):
        if len(value) == 6 and all(isinstance(face, Name) for face in value):
            return Die(value).legend
        return "; ".join(map(in_words, value)) or "none"
    return str(value)
