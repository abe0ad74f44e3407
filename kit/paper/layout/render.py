"""Pages turned into PDF, SVG or PNG by matplotlib, at their true size and to the same bytes every time."""

import io
import warnings
from collections.abc import Sequence
from typing import Any

import matplotlib.style
from matplotlib.backends.backend_pdf import PdfPages
from matplotlib.figure import Figure
from matplotlib.text import Text
from matplotlib.transforms import Affine2D
from pypdf import PdfWriter

from kit.draw.labels import MISSING_GLYPH
from kit.draw.marks import LIGHT, PRINTED
from kit.draw.picture import patches, spare_families
from kit.paper.layout.page import Page, Words, font
from kit.table.units import Unit

INCH = Unit.INCH.mm
DOTS = 200  # to the inch, in a PNG

LETTERED = PRINTED | {"red": LIGHT["red"]}  # the paler one is too faint for small type

# Over matplotlib's defaults, because a notebook's own settings may crop a figure and so spoil its scale.
SETTINGS: dict[Any, Any] = {
    "pdf.fonttype": 42,
    "svg.fonttype": "none",
    "svg.hashsalt": "zerzura",
    "text.hinting": "no_hinting",
    "text.parse_math": False,
    "path.simplify": False,
    "path.snap": False,
}


def rendered(pages: Sequence[Page], form: str, title: str) -> list[bytes]:
    """One PDF of all the pages, or an SVG or a PNG of each."""
    letters = "".join(item.text for page in pages for item in page.items if isinstance(item, Words))
    # Only a TrueType font can be embedded whole, and the machine's own may be of any sort.
    outlined = {"pdf.fonttype": 3} if spare_families(letters) else {}
    with matplotlib.style.context(["default", SETTINGS | outlined]), warnings.catch_warnings():
        warnings.filterwarnings("ignore", MISSING_GLYPH)
        return [_pdf(pages, title)] if form == "pdf" else [_image(page, form) for page in pages]


def _pdf(pages: Sequence[Page], title: str) -> bytes:
    file = io.BytesIO()
    with PdfPages(file, metadata={"Title": title, "Creator": "Zerzura", "CreationDate": None}) as book:
        for page in pages:
            _figure(page).savefig(book, format="pdf")
    writer = PdfWriter(clone_from=file)
    writer.pdf_header = "%PDF-1.6"
    writer.create_viewer_preferences().print_scaling = "/None"  # type: ignore[assignment]
    writer.write(marked := io.BytesIO())
    return marked.getvalue()


def _image(page: Page, form: str) -> bytes:
    file = io.BytesIO()
    _figure(page).savefig(file, format=form, dpi=DOTS, metadata={"Date": None} if form == "svg" else None)
    return file.getvalue()


def _figure(page: Page) -> Figure:
    figure = Figure(figsize=(page.width / INCH, page.height / INCH))
    millimetres = Affine2D().scale(1 / INCH) + figure.dpi_scale_trans
    for item in page.items:
        for artist in [_text(item)] if isinstance(item, Words) else patches(item, PRINTED):
            artist.set_transform(millimetres)
            artist.set_zorder(0)
            figure.add_artist(artist)
    return figure


def _text(words: Words) -> Text:
    kind = words.type
    return Text(
        words.x,
        words.y,
        words.text,
        color=LETTERED.get(kind.ink, kind.ink),
        fontproperties=font(words.text, kind.size, kind.bold, kind.italic, kind.serif),
        horizontalalignment=words.align,
        rotation=words.angle,
        rotation_mode="anchor",
    )
