"""Why a thing may not be done, as data."""

from dataclasses import dataclass, field

from shapely import Geometry


@dataclass(frozen=True)
class Objection:
    """A rule's name, one sentence with the measured numbers, and the geometry at fault.

    An umpire may overrule any objection but a `firm` one, which marks a request that has no meaning.
    """

    rule: str
    message: str
    where: Geometry | None = field(default=None, repr=False, compare=False)
    firm: bool = field(default=False, repr=False, kw_only=True)

    def __str__(self) -> str:
        return f"{self.rule}: {self.message}"


class Refusal(ValueError):
    """An error written for a player, which a notebook shows without a traceback."""

    def _render_traceback_(self) -> list[str]:
        return [f"{type(self).__name__}: {self}"]


class Illegal(Refusal):
    """An action or a value was refused, for the reasons in `objections`, and nothing has changed."""

    @property
    def objections(self) -> tuple[Objection, ...]:
        """Every reason for the refusal."""
        return self.args

    def __str__(self) -> str:
        return "\n".join(map(str, self.objections))


class BadFile(Refusal):
    """A file could not be read or written; the message names the file, the cause and the mend."""


def impossible(rule: str, message: str, where: Geometry | None = None) -> Illegal:
    """The error for a request that not even an umpire can allow."""
    return Illegal(Objection(rule, message, where, firm=True))
