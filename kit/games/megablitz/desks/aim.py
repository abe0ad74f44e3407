"""An action that waits for a click on the map."""

from collections.abc import Callable
from typing import Any, NamedTuple

from kit.play.actions import Action
from kit.play.checked import Point


class Aim(NamedTuple):
    prompt: str
    action: Callable[[Point], Action[Any]]
