"""Whether the styles of an HTML mail let its reader see a piece of text."""

import re
from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from functools import lru_cache
from typing import Any, NamedTuple

import tinycss2
from selectolax.lexbor import LexborHTMLParser, LexborNode, SelectolaxError
from tinycss2.color4 import parse_color

Style = Mapping[str, str]  # each property's value, in lower case
Colour = tuple[float, float, float]  # red, green and blue, from 0 to 1

_SCREEN_WIDTH = 1000  # pixels, for rules that depend on it
_LEAST_CONTRAST = 1.25  # "#eee" on white is 1.16
_LEAST_OPACITY = 0.1
_SMALLEST_TEXT = 3  # pixels
_OFF_SCREEN = -500  # pixels
_PIXELS = {"em": 16, "rem": 16, "%": 0.16, "pt": 4 / 3, "vw": 10, "vh": 10, "cm": 38, "in": 96}

_SHIFTS = ("left", "top", "text-indent", "margin-left", "margin-top")
_SIZES = ("height", "max-height", "width", "max-width")
_ATTRIBUTES = {"color": "color", "text": "color", "bgcolor": "background-color"}
# The properties that bear on what can be seen. Rules with none of them are not matched at all.
_TELLING = frozenset(
    {
        *("display", "visibility", "mso-hide", "opacity", "overflow", "clip", "transform"),
        *("font-size", "color", "background-color", *_SHIFTS, *_SIZES),
    }
)
_SAME_AS = {"background": "background-color", "font": "font-size"}

_LENGTH = re.compile(r"(?<![\w.#])(?P<number>-?\d*\.?\d+)(?P<unit>[a-z%]*)")
_FONT_SIZE = re.compile(r"(?<![\w./])(?:0(?![\d.])|\d*\.?\d+[a-z%]+)")  # in "700 12px/1 Arial"
_SHRUNK = re.compile(r"scale[xy]?\(0\)|rect\([01px, ]+\)")
_WIDTH_LIMIT = re.compile(r"(?P<side>min|max)-(?:device-)?width\s*:(?P<length>[^)]+)")
_NOT_OUR_SCREEN = re.compile(r"(?<!not )\b(?:print|speech)\b|scheme\s*:\s*dark")
_CLASS_OR_ATTRIBUTE = re.compile(r"[.\[:]")


class _Declaration(NamedTuple):
    """One property's value. Of two, the one with the higher `rank` counts, and then the later."""

    rank: tuple[bool, float, int]  # whether it is important, and its selector's ids and classes
    name: str
    value: str


class Ink(NamedTuple):
    """How text is drawn inside an element, which its children inherit."""

    colour: Colour = (0, 0, 0)
    background: Colour = (1, 1, 1)
    is_tiny: bool = False

    @property
    def is_legible(self) -> bool:
        darker, lighter = sorted(map(_luminance, (self.colour, self.background)))
        contrast = (lighter + 0.05) / (darker + 0.05)  # as WCAG defines it
        return not self.is_tiny and contrast >= _LEAST_CONTRAST

    def under(self, style: Style) -> "Ink":
        """The ink inside a child that has this style."""
        ink = self
        if "background-color" in style:
            background = _painted(style["background-color"], ink.background)
            ink = ink._replace(background=background or ink.background)
        if "color" in style:
            ink = ink._replace(colour=_painted(style["color"], ink.background) or ink.colour)
        if style.get("background-color") == "currentcolor":
            ink = ink._replace(background=ink.colour)
        size = _FONT_SIZE.search(style.get("font-size", ""))
        if size:
            ink = ink._replace(is_tiny=_is_below(size[0], _SMALLEST_TEXT))
        return ink


class Styles:
    """The style of each element of a page, from its style sheets and its own attributes."""

    def __init__(self, page: LexborHTMLParser) -> None:
        self._from_sheets: dict[int, list[_Declaration]] = defaultdict(list)
        for sheet in page.css("style"):
            if _holds_on_screen(sheet.attributes.get("media") or ""):
                for selector, declarations in _rules(sheet.text()):
                    self._apply(page, selector, declarations)

    def of(self, element: LexborNode) -> Style:
        attributes = element.attributes
        style = {}
        for attribute, name in _ATTRIBUTES.items():
            if attribute in attributes:
                style[name] = (attributes[attribute] or "").lower()

        declarations = list(self._from_sheets.get(element.mem_id, ()))
        for name, value, is_important in _declarations(attributes.get("style") or ""):
            declarations.append(_Declaration((is_important, float("inf"), 0), name, value))
        for declaration in sorted(declarations, key=lambda one: one.rank):
            style[declaration.name] = declaration.value
        return style

    def _apply(self, page: LexborHTMLParser, selector: str, block: str) -> None:
        declarations = _declarations(block)
        if not declarations:
            return
        try:
            elements = page.css(selector)
        except SelectolaxError:  # a mail program skips a rule that it cannot read, too
            return
        ids = selector.count("#")
        classes = len(_CLASS_OR_ATTRIBUTE.findall(selector))
        for name, value, is_important in declarations:
            declaration = _Declaration((is_important, ids, classes), name, value)
            for element in elements:
                self._from_sheets[element.mem_id].append(declaration)


def hides_all_within(style: Style) -> bool:
    """Whether an element with this style shows nothing, whatever its children say."""
    if not style:
        return False
    if style.get("display") == "none" or style.get("mso-hide") == "all":
        return True
    if style.get("visibility") in ("hidden", "collapse"):
        return True
    if _is_below(style.get("opacity"), _LEAST_OPACITY):
        return True
    if _SHRUNK.search(style.get("transform", "") + style.get("clip", "")):
        return True
    if any(_is_below(style.get(name), _OFF_SCREEN) for name in _SHIFTS):
        return True
    if style.get("overflow") == "hidden":
        return any(_is_below(style.get(name), _SMALLEST_TEXT) for name in _SIZES)
    return _is_below(style.get("max-height"), 1)


def _rules(sheet: str | Sequence[Any], *, nested: bool = False) -> Iterator[tuple[str, str]]:
    """The selector and the declarations of each rule that holds on a computer's screen."""
    for rule in tinycss2.parse_stylesheet(sheet, skip_comments=True, skip_whitespace=True):
        if rule.type == "qualified-rule":
            yield tinycss2.serialize(rule.prelude).strip(), tinycss2.serialize(rule.content)
        elif rule.type == "at-rule" and rule.content and not nested:
            condition = tinycss2.serialize(rule.prelude)
            if _holds_on_screen(condition):
                yield from _rules(rule.content, nested=True)


def _holds_on_screen(media: str) -> bool:
    """Whether any of the queries, such as "screen and (max-width: 600px)", holds."""
    return any(map(_query_holds, media.lower().split(",")))


def _query_holds(query: str) -> bool:
    for limit in _WIDTH_LIMIT.finditer(query):
        is_narrower = _is_below(limit["length"], _SCREEN_WIDTH)
        if is_narrower == (limit["side"] == "max"):
            return False
    return _NOT_OUR_SCREEN.search(query) is None


@lru_cache(maxsize=256)  # a mail repeats the same few styles
def _declarations(block: str) -> tuple[tuple[str, str, bool], ...]:
    """The name, the value and the importance of each declaration that bears on what is seen."""
    found = []
    for entry in tinycss2.parse_blocks_contents(block):
        if entry.type != "declaration":
            continue
        name = _SAME_AS.get(entry.lower_name, entry.lower_name)
        if name in _TELLING:
            tokens = [token for token in entry.value if token.type != "comment"]
            found.append((name, tinycss2.serialize(tokens).strip().lower(), entry.important))
    return tuple(found)


def _is_below(value: str | None, pixels: float) -> bool:
    length = _LENGTH.search(value or "")
    if length is None:
        return False
    return float(length["number"]) * _PIXELS.get(length["unit"], 1) < pixels


@lru_cache(maxsize=256)
def _painted(value: str, background: Colour) -> Colour | None:
    """How the first colour in a value looks on a background. None if it names none."""
    for token in tinycss2.parse_component_value_list(value):
        colour = parse_color(token)
        if colour is None or isinstance(colour, str) or colour.space not in ("srgb", "hsl", "hwb"):
            continue
        *channels, alpha = colour.to("srgb")
        red, green, blue = (
            (channel or 0) * alpha + behind * (1 - alpha)
            for channel, behind in zip(channels, background, strict=True)
        )
        return red, green, blue
    return None


def _luminance(colour: Colour) -> float:
    red, green, blue = (min(abs(channel), 1) ** 2.2 for channel in colour)
    return float(0.2126 * red + 0.7152 * green + 0.0722 * blue)
