"""The visible text of an HTML mail, with quoted parts marked as plain-text mail marks them."""

from typing import TYPE_CHECKING, NamedTuple

from hermes_proactive.rules.reading.patterns import lazy

if TYPE_CHECKING:
    from selectolax.lexbor import LexborNode

_MAX_HTML = 200_000
_MAX_TAGS = 3000  # the parser's time grows with the square of the nesting depth

_TEXT = "-text"  # the parser's name for a node that is text
_UNSEEN = frozenset(
    {"head", "style", "script", "title", "template", "noscript", "svg", "-comment", "_comment"}
)
_PARAGRAPHS = frozenset(
    {"p", "h1", "h2", "h3", "h4", "h5", "h6", "ul", "ol", "table", "blockquote", "pre", "hr"}
)
_LINES = frozenset(
    {"div", "li", "tr", "section", "article", "header", "footer", "dt", "dd", "center", "address"}
)
_CELLS = frozenset({"td", "th"})

# Styles that hide an element and all within it. They are compared without spaces.
_HIDING_STYLES = (
    "display:none",
    "visibility:hidden",
    "mso-hide:all",
    r"(?<![\w-])(?:opacity|max-height):0(?:px|\.0+)?(?:[;!]|$)",  # "opacity:0"
    r"(?<![\w-])color:transparent",  # but not "background-color:transparent"
)
_HIDDEN = lazy("|".join(_HIDING_STYLES))
_TINY_FONT = lazy(r"font-size:(?:0(?:\.0+)?[a-z%]*|1p[xt])(?:[;!]|$)")  # "font-size:1px"

# The ids and classes with which mail programs mark the start of an older mail.
_HISTORY_MARKS = (
    "divRplyFwdMsg",
    "appendonsend",
    "yahoo_quoted",
    "OLK_SRC_BODY_SECTION",
    "zmail_extra",
    "isForwardContent",
)
_HISTORY = lazy("|".join(_HISTORY_MARKS))
_SPACE = lazy(r"\s+")


class _Visit(NamedTuple):
    """A node that is still to be read."""

    node: "LexborNode"
    is_tiny: bool  # its text is too small to see, unless it sets a size of its own


class _EndTag(NamedTuple):
    """The end of an element, which comes when its children have been read."""

    tag: str


class _Page:
    """The lines of text that elements make, in the order in which they open and close."""

    def __init__(self) -> None:
        self._lines: list[str] = []
        self._pieces: list[str] = []  # of the line being written
        self._quote_depth = 0

    def open(self, tag: str) -> None:
        self._break_at(tag)
        if tag == "br":
            self._end_line(even_if_empty=True)
        elif tag == "li":
            self._pieces.append("- ")
        elif tag == "blockquote":
            self._quote_depth += 1

    def close(self, tag: str) -> None:
        self._break_at(tag)
        if tag == "blockquote":
            self._quote_depth -= 1

    def write(self, text: str, *, preformatted: bool) -> None:
        if not preformatted:
            self._pieces.append(_SPACE.sub(" ", text))
            return
        first, *others = text.split("\n")
        self._pieces.append(first)
        for line in others:
            self._end_line(even_if_empty=True)
            self._pieces.append(line)

    def finish(self) -> str:
        self._end_line()
        return "\n".join(self._lines)

    def _break_at(self, tag: str) -> None:
        """Put in the line break, the empty line or the space that stands around an element."""
        if tag in _LINES or tag in _PARAGRAPHS:
            self._end_line()
        if tag in _PARAGRAPHS and self._lines and self._lines[-1]:
            self._lines.append("")
        if tag in _CELLS:
            self._pieces.append(" ")

    def _end_line(self, *, even_if_empty: bool = False) -> None:
        line = "".join(self._pieces).strip()
        self._pieces.clear()
        if not line and not even_if_empty:
            return
        if self._quote_depth:
            line = f"> {line}"
        self._lines.append(line)


def visible_text(html: str) -> str:
    """What a reader would see of an HTML mail, down to where an older mail starts."""
    body = _parsed_body(html)
    if body is None:
        return ""
    page = _Page()
    # A stack, because mail can nest deeper than Python can recurse.
    pending: list[_Visit | _EndTag] = [_Visit(body, is_tiny=False)]
    while pending:
        entry = pending.pop()
        if isinstance(entry, _EndTag):
            page.close(entry.tag)
        elif entry.node.tag == _TEXT:
            _write_text(entry, page)
        elif _is_shown(entry.node):
            if _starts_history(entry.node):
                break
            tag = entry.node.tag or ""
            page.open(tag)
            pending.append(_EndTag(tag))
            pending.extend(reversed(_children(entry)))
    return page.finish()


def _parsed_body(html: str) -> "LexborNode | None":
    from selectolax.lexbor import LexborHTMLParser  # slow to import, and most mail is plain

    pieces = html[:_MAX_HTML].split("<", _MAX_TAGS)
    shortened = "<".join(pieces[:_MAX_TAGS])
    without_surrogates = shortened.encode("utf-8", "replace").decode()
    return LexborHTMLParser(without_surrogates).body


def _write_text(visit: _Visit, page: _Page) -> None:
    if visit.is_tiny:
        return
    parent = visit.node.parent
    preformatted = parent is not None and parent.tag == "pre"
    page.write(visit.node.text_content or "", preformatted=preformatted)


def _style(element: "LexborNode") -> str:
    style = element.attributes.get("style") or ""
    return _SPACE.sub("", style).lower()


def _is_shown(node: "LexborNode") -> bool:
    """Whether a node is an element that a mail program draws."""
    if node.tag in _UNSEEN or not node.is_element_node:
        return False
    return "hidden" not in node.attributes and not _HIDDEN.search(_style(node))


def _starts_history(element: "LexborNode") -> bool:
    attributes = element.attributes
    names = f"{attributes.get('id')} {attributes.get('class')}"
    return _HISTORY.search(names) is not None


def _children(visit: _Visit) -> list[_Visit]:
    style = _style(visit.node)
    is_tiny = visit.is_tiny
    if "font-size" in style:
        is_tiny = _TINY_FONT.search(style) is not None
    return [_Visit(child, is_tiny) for child in visit.node.iter(include_text=True)]
