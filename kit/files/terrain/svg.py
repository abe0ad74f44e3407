"""Terrain as the outlines in an SVG drawing, at their real size, from the page's bottom left corner."""

import io
import re
from collections.abc import Iterator
from functools import cache
from math import isclose
from typing import Any, NamedTuple
from xml.etree import ElementTree

import numpy as np
import scipy
import shapely
from shapely import Geometry

from kit.files.disk import decode
from kit.files.problems import Problems
from kit.files.sheets.cells import File
from kit.files.terrain.pieces import Entry, TerrainFile
from kit.play.checked import LONGEST_NAME
from kit.play.names import counted
from kit.play.objections import BadFile, Illegal
from kit.table.geometry.shapes import mended, require_untangled, sound, widened
from kit.table.units import Unit

MOST_ELEMENTS = 20_000  # counting each clone
MOST_SEGMENTS = 50_000
STEPS = 16  # straight legs to a curve
# Lengths in millimetres.
UNITS = {"mm": 1, "cm": 10, "in": 25.4, "pt": 25.4 / 72, "pc": 25.4 / 6}
SMOOTHING = 0.05
GAP = 0.2  # the ends of two cuts that are this near meet
THICK = 3  # a line this wide is a road or the like, and not a cut
LEAST_TABLE = 600  # a smaller page is a sheet of paper or board

_LABELS = ("{http://www.inkscape.org/namespaces/inkscape}label", "data-name", "{http://www.serif.com/}id")
# What drawing programs call things that have been given no name.
_UNNAMED = re.compile(
    r"(?i)(svg|g|group|layer|ebene|calque|capa|path|rect|rectangle|circle|ellipse|line|polygon|polyline|use|vector|curve"
    r"|cut|)[\W\d_]*"
)


class _Drawn(NamedTuple):
    shape: Geometry
    name: str | None = None
    kind: str | None = None
    filled: bool = False


def is_svg(file: File) -> bool:
    return file.name.lower().endswith(".svg") or bool(re.match(r"(?s)\s*(?=<).*<svg\b", decode(file.content[:2000])))


def read_svg(file: File, unit: Unit, kind: str, most: int) -> TerrainFile:
    """A piece for each closed outline, and for each thick line. `kind` is for those that have none."""
    terrain = TerrainFile(Problems(file.name), {"in" if unit is Unit.INCH else "mm"})
    try:
        page, drawn = _read(decode(file.content).lstrip(), terrain.problems)
    except (BadFile, Illegal):
        raise
    except Exception as error:  # svgelements lets through whatever a damaged attribute causes
        where = f" at line {error.position[0]}" if isinstance(error, ElementTree.ParseError) else ""
        raise BadFile(f"{file.name}: this SVG is damaged{where}. Save it again as plain SVG.") from None
    drawn = _without_trimmings(drawn, page, terrain.problems)
    if not drawn:
        mend = "Draw each piece as a closed shape, and convert any lettering to paths."
        raise BadFile(f"{file.name}: it has no closed outline. {mend} {terrain.problems.remarks}".strip())
    terrain.require_at_most(most, len(drawn))
    width, depth = (round(side / unit.mm, 6) for side in page.bounds[2:])
    terrain.size = (width, depth) if min(page.bounds[2:]) >= LEAST_TABLE else None
    entries = []
    for number, (shape, name, own_kind, _) in enumerate(drawn, 1):
        place = f"outline {number} ({name})" if name else f"outline {number}"
        outline = shapely.transform(shape.simplify(SMOOTHING), lambda corners: (corners / unit.mm).round(6) + 0.0)
        entries.append(Entry(number, place, name, own_kind or kind, mended(outline)))
    terrain.gather(entries, renaming=True)
    terrain.note_kindless(sum(not each.kind for each in drawn), kind, "outline", "name or named layer")
    return terrain


def _read(text: str, problems: Problems) -> tuple[Geometry, list[_Drawn]]:
    """The page and the shapes on it, in millimetres."""
    import svgelements

    root = ElementTree.fromstring(text)
    _require_few(root, problems.name)
    _label(root)
    pixel = _pixel(root, text, problems)
    svg = svgelements.SVG.parse(io.BytesIO(ElementTree.tostring(root)), ppi=25.4 / pixel, reify=False, on_error="raise")
    shown = [each for each in svg.elements() if each.values.get("visibility") not in ("hidden", "collapse")]
    paths = [abs(svgelements.Path(each)) for each in shown if isinstance(each, svgelements.Shape)]
    if sum(map(len, paths)) > MOST_SEGMENTS:
        raise BadFile(f"{problems.name}: it has over {MOST_SEGMENTS:,} lines and curves. Simplify the drawing.")
    if any(isinstance(each, svgelements.Text | svgelements.Image) for each in shown):
        problems.notes.append("Its lettering and pictures are left out.")
    # With no size of its own, the page is as large as what is drawn.
    sized = svg.viewbox is not None or "height" in root.attrib
    width, height = (svg.width, svg.height) if sized else np.max([path.bbox() or [0] * 4 for path in paths], axis=0)[2:]
    page = shapely.box(0, 0, width * pixel, height * pixel)
    drawn, cuts = list[_Drawn](), list[np.ndarray]()
    for path in paths:
        runs = [((run - (0, height)) * (pixel, -pixel)).round(6) for run in _runs(path)]
        name, kind = path.values.get("zerzura-name"), path.values.get("zerzura-kind")
        filled, breadth = path.fill.value is not None, path.stroke_width * pixel if path.stroke.value is not None else 0
        rings = [run for run in runs if len(run) > 2 and (filled or np.hypot(*(run[0] - run[-1])) < GAP)]
        if area := _enclosed([np.vstack([ring, ring[:1]]) for ring in rings]):
            drawn += [_Drawn(part, name, kind, filled) for part in ([area] if name else shapely.get_parts(area))]
            cuts += [] if filled else [run for run in runs if np.hypot(*(run[0] - run[-1])) >= GAP]
        elif breadth >= THICK and runs:
            strip = widened(sound(shapely.MultiLineString(runs)), breadth)
            drawn.append(_Drawn(strip & page if strip.intersects(page) else strip, name, kind, filled=True))
        else:
            cuts += runs
    return page, [*drawn, *map(_Drawn, _joined(cuts, problems))]


def _require_few(root: ElementTree.Element, name: str) -> None:
    """A clone of a group of clones can make a small file endless."""
    named = {f"#{each.get('id')}": each for each in root.iter()}

    @cache
    def count(element: ElementTree.Element) -> int:
        originals = [named[link] for key, link in element.items() if key.endswith("href") and link in named]
        return 1 + sum(map(count, [*element, *(originals if element.tag.endswith("use") else ())]))

    if count(root) > MOST_ELEMENTS:
        raise BadFile(f"{name}: it has over {MOST_ELEMENTS:,} parts. Simplify the drawing.")


def _label(element: ElementTree.Element, kind: str = "") -> None:
    """Mark each shape with its name, and with its kind: its layer's name, or else its own, less any number."""
    given = (*map(element.get, _LABELS), element.findtext("{*}title"), element.get("id", "").replace("_", " "))
    label = next((each.strip()[:LONGEST_NAME] for each in given if each and not _UNNAMED.fullmatch(each)), "")
    tag, stem = element.tag.rpartition("}")[2], label.rstrip("0123456789 -")
    if tag in ("symbol", "marker", "mask"):  # these show only where they are used
        inner = ElementTree.Element("g" if tag == "symbol" else "defs", element.attrib)
        inner.extend(element)
        element.tag, element.attrib, element[:] = "defs", {}, [inner]
        return
    if tag not in ("svg", "defs"):
        kind = element.get("data-kind") or (stem or kind if tag == "g" else kind or stem)
        element.attrib |= {
            key: word
            for key, word in {"zerzura-kind": kind, "zerzura-name": label if tag != "g" else ""}.items()
            if word
        }
    for child in element if tag != "defs" else ():
        _label(child, kind)


def _pixel(root: ElementTree.Element, text: str, problems: Problems) -> float:
    """The millimetres in a pixel. The page's size is put into pixels here, as svgelements rounds its millimetre."""
    sides = {
        side: re.fullmatch(r"\s*([\d.eE+]+)\s*(mm|cm|in|pt|pc)\s*", root.get(side, "")) for side in ("width", "height")
    }
    dots = 72 if "Adobe Illustrator" in text[:500] and not any(sides.values()) else 96
    for side, found in sides.items():
        if found:
            root.set(side, repr(float(found[1]) * UNITS[found[2]] * dots / 25.4))
    if not any(sides.values()):
        problems.notes.append(f"Its page has no size in mm or inches, so {dots} of its units are taken as an inch.")
    return 25.4 / dots


def _runs(path: Any) -> Iterator[np.ndarray]:
    """The points along each unbroken stretch of a path."""
    for subpath in path.as_subpaths():
        points = []
        for segment in subpath:
            if type(segment).__name__ in ("Arc", "CubicBezier", "QuadraticBezier"):
                steps = STEPS * (1 + int(abs(getattr(segment, "sweep", 0)) / 1.6))
                points += np.asarray(segment.npoint(np.linspace(0, 1, steps + 1)[1:-1])).tolist()
            points.append([segment.end.x, segment.end.y])
        if len(points) > 1:
            yield np.array(points, float)


def _enclosed(runs: list[np.ndarray]) -> Geometry:
    """The ground that some lines ring, with a ring inside another as a hole."""
    lines = shapely.MultiLineString(runs)
    require_untangled(lines)
    return shapely.build_area(shapely.node(lines)) if runs else lines


def _joined(cuts: list[np.ndarray], problems: Problems) -> list[Geometry]:
    """The outlines that loose lines make end to end, as a laser cutter's file often has them."""
    if not cuts:
        return []
    ends = np.array([run[[0, -1]] for run in cuts]).reshape(-1, 2)
    _, near = scipy.spatial.KDTree(ends).query(ends, k=2, distance_upper_bound=GAP)
    for run, met in zip(cuts, ends[near.min(axis=1)].reshape(-1, 2, 2), strict=True):
        run[[0, -1]] = met
    area = _enclosed(cuts)
    if loose := sum(not area.dwithin(shapely.Point(run[:2].mean(axis=0)), GAP) for run in cuts):
        problems.notes.append(f"Left out, as they close no outline: {counted(loose, 'thin line')}.")
    return list(shapely.get_parts(area))


def _without_trimmings(drawn: list[_Drawn], page: Geometry, problems: Problems) -> list[_Drawn]:
    """The pieces, less a background that fills the page, and unnamed lines that are engraved within another."""
    fills_page = (isclose(each.shape.area, page.area, rel_tol=0.02) for each in drawn)
    kept = [each for each, background in zip(drawn, fills_page, strict=True) if not (background and drawn[1:])]
    if len(kept) < len(drawn):
        problems.notes.append("A shape that fills the page is taken as its background, and left out.")
    shapes = np.array([each.shape for each in kept], object)
    ranks = [(each.shape.area, -number) for number, each in enumerate(kept)]  # of two alike, the first stays
    engraved = {
        inner
        for inner, outer in shapely.STRtree(shapes).query(shapes, "covered_by").T.tolist()
        if ranks[inner] < ranks[outer] and not (kept[inner].name or kept[inner].filled)
    }
    if engraved:
        problems.notes.append(f"Left out, as engraving inside another piece: {counted(len(engraved), 'outline')}.")
    return [each for number, each in enumerate(kept) if number not in engraved]
