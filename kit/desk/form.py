"""Controls that are described afresh after every change, so that they hold no game state."""

from collections import Counter
from collections.abc import Callable, Hashable, Iterable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import replace
from html import escape
from typing import Any, TypeVar

import ipywidgets

from kit.desk.widgets import Attempt, FileButton, discard
from kit.draw.bridge import Plot
from kit.draw.charts import Bars, figure_json
from kit.play.objections import Objection

T = TypeVar("T")

MOST_KEPT = 150


class Form(ipywidgets.VBox):
    """A column of ipywidgets, filled by a function that calls the methods below and runs again on each change.

    Widgets are kept and reused. An input gives back its present value: the player's own until its default
    changes or, if it has a `changed` callback, always the value passed in. All words are shown as text.
    A button is the same one only while its label and the heading over it are, so a late click finds nothing to do.
    """

    def __init__(self, fill: Callable[["Form"], None], attempt: Attempt, css: str) -> None:
        super().__init__(_dom_classes=("zz-form", css))
        self._fill, self._attempt, self._filling = fill, attempt, False
        self._kept: dict[tuple[Hashable, int], Any] = {}
        self._defaults: dict[Any, object] = {}
        self._callbacks: dict[Any, Callable[..., object] | None] = {}
        self._used: Counter[Hashable] = Counter()
        self._items: list[Any] = []
        self._heading = ""

    def refill(self) -> None:
        self._used, self._items, self._filling = Counter(), [], True
        self._callbacks, self._heading = {}, ""
        try:
            self._fill(self)
        finally:
            self.children = self._gathered()
            self._filling = False
        for key in [key for key in self._kept if not self._used[key[0]]][: max(0, len(self._kept) - MOST_KEPT)]:
            self._forget(self._kept.pop(key))

    def heading(self, words: str) -> None:
        """A heading."""
        self.say(words, "heading")

    def say(self, words: str, style: str = "plain") -> None:
        """A paragraph, which may be "strong" or "faint"."""
        if style in ("heading", "asking"):
            self._heading = words
        self.html(f'<p class="zz-{style}">{escape(words)}</p>')

    def objection(self, objection: Objection) -> None:
        self.html(f'<p class="zz-objection"><b>{escape(objection.rule)}.</b> {escape(objection.message)}</p>')

    def banner(self, figure: object, heading: str, detail: str = "") -> None:
        """A figure to be read from across the table, beside a heading and some small print."""
        self._heading = heading
        words = f'<span class="zz-heading">{escape(heading)}</span><br><span class="zz-faint">{escape(detail)}</span>'
        self.html(f'<p class="zz-banner"><b>{escape(str(figure))}</b><span>{words}</span></p>')

    def track(self, spaces: Iterable[object], now: int) -> None:
        """A row of spaces, such as turns, with one marked; the first is 0."""
        tags = ((("b" if number == now else "span"), escape(str(each))) for number, each in enumerate(spaces))
        self.html(f'<p class="zz-track">{"".join(f"<{tag}>{words}</{tag}>" for tag, words in tags)}</p>')

    def table(self, rows: Iterable[Sequence[object]], header: Sequence[str] = ()) -> None:
        """Rows of cells. Anything after a line break in a cell is small print."""

        def cell(value: object) -> str:
            first, _, rest = map(escape, str(value).partition("\n"))
            return f"<td>{first}<small>{rest}</small></td>"

        head = "".join(f"<th>{escape(name)}</th>" for name in header)
        body = "".join(f"<tr>{''.join(map(cell, row))}</tr>" for row in rows)
        self.html(f'<table class="zz-table"><tr>{head}</tr>{body}</table>')

    def html(self, markup: str) -> None:
        """Markup in which the caller has escaped every word of the player's."""
        if self._items and isinstance(self._items[-1], str):
            markup = self._items.pop() + markup
        self._items.append(markup)

    def button(
        self,
        label: str,
        click: Callable[[], object],
        *,
        primary: bool = False,
        enabled: bool = True,
        tip: str = "",
    ) -> None:
        """A button. Whatever `click` refuses is shown in the tray."""

        def make() -> Any:
            button = ipywidgets.Button()
            button.on_click(self._clicked)
            return button

        style = "primary" if primary else ""
        traits = {"description": label, "button_style": style, "disabled": not enabled, "tooltip": tip}
        self._callbacks[self._place(("button", self._heading, label), make, **traits)] = click if enabled else None

    def download(self, label: str, give: Callable[[], tuple[str, bytes]]) -> None:
        """A button that downloads the file name and content that `give` returns."""
        self._place("download", lambda: FileButton(self._attempt), label=label, give=give)

    def upload(self, label: str, take: Callable[[bytes, str], object], accept: str, limit: int) -> None:
        """A button that hands `take` the content and name of a file, of up to `limit` bytes."""
        self._place("upload", lambda: FileButton(self._attempt), label=label, take=take, accept=accept, limit=limit)

    def choice(
        self,
        label: str,
        options: Iterable[T],
        value: T | None = None,
        changed: Callable[[T], object] | None = None,
    ) -> T:
        """A drop-down list, of at least one option."""
        return self._select(ipywidgets.Dropdown, label, options, value, changed, description=label)

    def toggles(
        self,
        key: str,
        options: Iterable[T],
        value: T | None = None,
        changed: Callable[[T], object] | None = None,
    ) -> T:
        """A row of buttons, one of which is down. The key isn't shown."""
        return self._select(ipywidgets.ToggleButtons, key, options, value, changed)

    def tick(self, label: str, value: bool = False, changed: Callable[[bool], object] | None = None) -> bool:
        """A tick box."""
        plain = label.replace("$", r"\$")  # or it would be set as mathematics
        return bool(self._input(ipywidgets.Checkbox, label, value, changed, description=plain, indent=False))

    def number(self, label: str, value: float, changed: Callable[[Any], object] | None = None, step: float = 1) -> Any:
        """A box for a whole number or, if `value` is a float, for any."""
        kind = ipywidgets.FloatText if isinstance(value, float) else ipywidgets.IntText
        return self._input(kind, label, value, changed, description=label, step=step)

    def counter(self, label: str, value: int, add: Callable[[int], object], most: int = 99) -> None:
        """A count from 0 up, between buttons that call `add` with -1 and 1."""
        with self.row():
            self.html(f'<p class="zz-counter"><span>{escape(label)}</span> <b>{value}</b></p>')
            self.button("−", lambda: add(-1), enabled=value > 0, tip=f"{label}: one fewer")
            self.button("+", lambda: add(1), enabled=value < most, tip=f"{label}: one more")

    def entry(self, label: str, value: str = "", changed: Callable[[str], object] | None = None, hint: str = "") -> str:
        traits = {"description": label, "placeholder": hint, "continuous_update": False}
        return str(self._input(ipywidgets.Text, label, value, changed, **traits))

    def paragraphs(self, label: str, value: str = "", changed: Callable[[str], object] | None = None) -> str:
        """A box for several lines of text."""
        return str(
            self._input(ipywidgets.Textarea, label, value, changed, description=label, continuous_update=False, rows=4)
        )

    def name(self, label: str, usual: str) -> str:
        """A box for the name of something new. What is typed stays when the `usual` name changes."""
        return self.entry(label, hint=usual) or usual

    def slider(self, label: str, value: int, most: int, changed: Callable[[int], object] | None = None) -> int:
        return int(self._input(ipywidgets.IntSlider, label, value, changed, description=label, max=most))

    def chart(self, chart: Bars, height: int = 170) -> None:
        self._place("chart", Plot, height=height, figure=figure_json(chart))

    def widget(self, key: str, make: Callable[[], T], **traits: Any) -> T:
        """Any other widget, made once."""
        widget: T = self._place(key, make, **traits)
        return widget

    @contextmanager
    def row(self) -> Iterator[None]:
        """Put what is added inside side by side."""
        outer, self._items = self._items, []
        try:
            yield
        finally:
            children, self._items = self._gathered(), outer
            self._place("row", lambda: ipywidgets.HBox(_dom_classes=["zz-row"]), children=children)

    def in_rows(self, items: Iterable[T], across: int) -> Iterator[T]:
        """Each item in turn, with what is added for so many of them side by side."""
        every = list(items)
        for first in range(0, len(every), across):
            with self.row():
                yield from every[first : first + across]

    def empty(self) -> None:
        """Close every widget, for those that are kept out of sight still hold what they last showed."""
        self.children = []
        while self._kept:
            self._forget(self._kept.popitem()[1])

    def close(self) -> None:
        if getattr(self, "_kept", None):
            self.empty()
        super().close()

    def _clicked(self, button: Any) -> None:
        if click := self._callbacks.get(button):
            self._attempt(click)

    def _gathered(self) -> list[Any]:
        items = self._items
        return [self._reuse("words", ipywidgets.HTML, value=each) if isinstance(each, str) else each for each in items]

    def _reuse(self, sort: Hashable, make: Callable[[], Any], **traits: Any) -> Any:
        key = (sort, self._used[sort])
        self._used[sort] += 1
        if key not in self._kept:
            self._kept[key] = make()
        with self._kept[key].hold_sync():
            for name, value in traits.items():
                setattr(self._kept[key], name, value)
        return self._kept[key]

    def _place(self, sort: Hashable, make: Callable[[], Any], **traits: Any) -> Any:
        self._items.append(self._reuse(sort, make, **traits))
        return self._items[-1]

    def _input(
        self, kind: type, key: Hashable, value: Any, changed: Callable[..., object] | None, **traits: Any
    ) -> Any:
        def heard(change: Any) -> None:
            if not self._filling:
                callback = self._callbacks.get(change.owner)
                self._attempt(lambda: callback and callback(change.new))

        def make() -> Any:
            widget = kind(value=value, **traits)
            widget.observe(heard, "value")
            return widget

        widget = self._place((kind, key), make, **traits)
        if changed or self._defaults.get(widget, value) != value:
            widget.value = value
        self._defaults[widget], self._callbacks[widget] = value, changed
        return widget.value

    def _select(
        self,
        kind: type,
        key: str,
        options: Iterable[T],
        value: T | None,
        changed: Callable[[T], object] | None,
        **traits: Any,
    ) -> T:
        # A list with other options is another widget, so that no index from the browser can be misread.
        named = {str(option): option for option in options}
        default = str(value) if str(value) in named else next(iter(named))
        callback = changed and (lambda name: changed(named[str(name)]))
        return named[str(self._input(kind, (key, *named), default, callback, options=tuple(named), **traits))]

    def _forget(self, widget: Any) -> None:
        self._defaults.pop(widget, None)
        self._callbacks.pop(widget, None)
        discard(widget)


Put = Callable[[Any], object]


class Fields:
    """Controls for the fields of some frozen data. `put` takes the changed copy, which `remake` makes."""

    def __init__(self, form: Form, part: Any, put: Put, remake: Callable[..., Any] = replace) -> None:
        self.form, self.part, self._put, self._remake = form, part, put, remake

    def change(self, **changes: Any) -> object:
        return self._put(self._remake(self.part, **changes))

    def setter(self, key: str) -> Put:
        return lambda value: self.change(**{key: value})

    def of(self, key: str) -> "Fields":
        return Fields(self.form, getattr(self.part, key), self.setter(key))

    def entry(self, label: str, key: str) -> None:
        self.form.entry(label, getattr(self.part, key) or "", self.setter(key))

    def paragraphs(self, label: str, key: str) -> None:
        self.form.paragraphs(label, getattr(self.part, key), self.setter(key))

    def number(self, label: str, key: str, step: float = 1) -> None:
        value = getattr(self.part, key)
        self.form.number(label, 0 if value is None else value, self.setter(key), step)

    def tick(self, label: str, key: str, when_on: object = True, when_off: object = False) -> bool:
        put = self.setter(key)
        return self.form.tick(label, bool(getattr(self.part, key)), lambda on: put(when_on if on else when_off))

    def toggles(self, key: str, options: Iterable[str]) -> None:
        self.form.toggles(key, options, getattr(self.part, key), self.setter(key))

    def choice(self, label: str, key: str, options: Iterable[str], none: str = "") -> None:
        """`none` is the word for leaving it out, if it may be."""
        shown, put = [none, *options] if none else options, self.setter(key)
        self.form.choice(label, shown, getattr(self.part, key) or none, lambda new: put(None if new == none else new))
