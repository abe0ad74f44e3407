"""A file's faults, gathered so as to be told all at once, and the doubts that are only warned of."""

import math
import warnings
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, field

from pydantic import ValidationError

from kit.play.checked import faults
from kit.play.names import listed
from kit.play.objections import BadFile, Illegal

MOST_FAULTS = 100
MOST_LISTED = 20


class Unclear(ValueError):
    """Why one value can't be read, and how to mend it."""


@dataclass
class Problems:
    """What is wrong with a file, and `notes` of whatever was left out or taken on trust."""

    name: str
    notes: list[str] = field(default_factory=list)
    _faults: list[tuple[float, str]] = field(default_factory=list)

    def fault(self, number: int, place: str, message: str) -> None:
        self._faults.append((number, f"{self.name}, {place}: {message}"))
        if len(self._faults) > MOST_FAULTS:
            self._faults[-1] = (math.inf, f"{self.name}: there are more faults than these. Is it the right file?")
            self.raise_faults()

    def refusal(self, number: int, place: str, error: Unclear | Illegal | ValidationError) -> None:
        if isinstance(error, Unclear):
            self.fault(number, place, str(error))
        else:
            for objection in error.objections if isinstance(error, Illegal) else faults(error):
                self.fault(number, place, objection.message)

    @contextmanager
    def checking(self, number: int, place: str) -> Iterator[None]:
        """Turn a refusal into a fault, and carry on after the block."""
        try:
            yield
        except (Unclear, Illegal, ValidationError) as error:
            self.refusal(number, place, error)

    def raise_faults(self) -> None:
        """Raise every fault so far, in the file's order."""
        if self._faults:
            raise BadFile("\n".join(line for _, line in sorted(self._faults, key=lambda fault: fault[0])))

    @property
    def remarks(self) -> str:
        return " ".join(self.notes)

    def warn(self) -> None:
        """Give the notes as one warning, to the caller of a public reader."""
        if self.notes:
            warnings.warn(f"{self.name}: {self.remarks}", stacklevel=3)


def first_few(things: Sequence[object]) -> str:
    """Things as a sentence lists them, with a count of any past the twentieth."""
    return listed([*things[:MOST_LISTED], f"{len(things) - MOST_LISTED} more"] if things[MOST_LISTED:] else things)
