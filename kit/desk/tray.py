"""The dice tray: what just happened, why something was refused, or which real dice to throw."""

import re
from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from functools import partial
from html import escape
from typing import Any

from kit.desk.form import Form
from kit.play.actions import Action
from kit.play.checked import whole_number
from kit.play.dice import NeedsRoll, Roll, Throw
from kit.play.game import Game
from kit.play.names import counted
from kit.play.objections import Illegal, Objection, impossible

MOST_SHOWN = 3
MOST_BUTTONS = 20  # the faces of a bigger die are typed


@dataclass(frozen=True)
class Pending:
    """An action on its way into the game, with the real dice given for it so far."""

    action: Action[Any]
    faces: tuple[int | None, ...] | None
    override: bool = False
    then: Callable[[], object] = bool


class Tray:
    def __init__(self, game: Game[Any]) -> None:
        self.game = game
        self._seen: tuple[Throw, ...] = ()  # the dice so far of the action that is held
        self.clear()

    def clear(self) -> None:
        if seen := self._seen:
            self._seen = ()
            self.game.call_off(seen)
        self.objections: Sequence[Objection] = ()
        self.notice = ""
        self._held: Pending | None = None
        self._roll: Roll[Any] | None = None
        self._given: tuple[int | None, ...] = ()

    def play(self, action: Action[Any], real_dice: bool) -> bool:
        """Try an action; False if it was refused, or waits for dice."""
        return self._try(Pending(action, () if real_dice else None))

    def refuse(self, objections: Sequence[Objection]) -> None:
        """Show why something that was no action has failed. A roll that is being asked for stays open."""
        self.objections, self.notice = objections, ""
        self._held = self._held if self._roll else None

    def tell(self, notice: str) -> None:
        self.clear()
        self.notice = notice

    def after_the_roll(self, then: Callable[[], object]) -> None:
        """If an action waits for real dice, do something more once it is played."""
        if self._held and self._roll:
            self._held = replace(self._held, then=then)

    def call_off(self, *, even_if_begun: bool) -> None:
        """Drop any roll that is being asked for, as the player may now mean something else."""
        if self._held and self._roll and (even_if_begun or not (self._held.faces or self._given)):
            self.tell(f"The roll for {self._roll.actor} is called off, as you have chosen again.")

    def _try(self, attempt: Pending) -> bool:
        self.clear()
        try:
            self.game.do(attempt.action, attempt.faces, override=attempt.override)
        except NeedsRoll as request:
            self._held, self._roll, self._seen = attempt, request.roll, request.throws
        except Illegal as refusal:
            self._held, self.objections = attempt, refusal.objections
        else:
            attempt.then()
        return self._held is None

    def fill(self, form: Form, steps: Callable[[Form], None]) -> None:
        # A file's faults are all to be mended in one sitting.
        most = len(self.objections) if all(each.rule == "File" for each in self.objections) else MOST_SHOWN
        for objection in self.objections[:most]:
            form.objection(objection)
        if len(self.objections) > most:
            form.say(f"And {len(self.objections) - most} more.", "faint")
        if self._held and self._roll:
            self._ask(form, self._held, self._roll)
        elif self.objections:
            with form.row():
                form.button("OK", self.clear)
                if self._held and not any(objection.firm for objection in self.objections):
                    waived = replace(self._held, override=True)
                    form.button("Umpire: allow it", lambda: self._try(waived), tip="The log will say so")
        elif self.notice:
            for line in self.notice.splitlines():
                form.say(line)
        else:
            steps(form)

    def _ask(self, form: Form, attempt: Pending, roll: Roll[Any]) -> None:
        wanted, sides = roll.count - len(self._given), len(roll.die.outcomes)

        def give(*faces: int | None) -> None:
            self._given, self.objections = (*self._given, *faces), ()
            if len(self._given) == roll.count:
                self._seen = ()
                self._try(replace(attempt, faces=(*(attempt.faces or ()), *self._given)))

        form.say(f"Roll {counted(roll.count, 'die', 'dice')} for {roll.actor}: {roll.purpose}", "asking")
        form.html(f'<p class="zz-faint">{dice_html(self._given)} {escape(roll.die.legend)}</p>')
        faces = enumerate(roll.die.outcomes, 1) if sides <= MOST_BUTTONS or roll.die.symbols else ()
        for face, outcome in form.in_rows(faces, 6):
            if not roll.die.symbols:
                form.button(str(face), partial(give, face), tip="" if roll.die.is_test else str(outcome))
            elif outcome not in roll.die.outcomes[: face - 1]:
                form.button(str(outcome), partial(give, face))
        with form.row():
            form.entry("", changed=lambda typed: give(*_faces(typed, wanted, sides)), hint="or type")
            form.button("Roll for me", lambda: give(*[None] * wanted))
            form.button("Cancel", self.clear)


def _faces(typed: str, most: int, sides: int) -> list[int]:
    """Faces typed as "3 5" or "3,5"; or as "35", unless a face may have two figures."""
    words = re.findall(r"[^\s,;]" if sides < 10 else r"[^\s,;]{1,9}", typed)
    faces = [whole_number(int(word) if word.isdecimal() else word, "a die's face", 1, sides) for word in words]
    if len(faces) > most:
        raise impossible("Dice", f"That is {len(faces)} faces, and this roll needs only {most} more.")
    return faces


def dice_html(faces: Sequence[int | None]) -> str:
    return "".join(f'<span class="zz-die">{face}</span>' for face in faces)


def throw_html(throw: Throw) -> str:
    """A roll's faces, what it was for, what was needed and what follows."""
    needed = f" · {throw.needed}" if throw.needed else ""
    what = escape(f"{throw.actor}: {throw.purpose}{needed}{throw.remark}")
    words = f'<b>{escape(throw.outcome)}</b> <span class="zz-faint">{what}</span>'
    return f'<p class="zz-throw">{dice_html(throw.faces)} {words}</p>'
