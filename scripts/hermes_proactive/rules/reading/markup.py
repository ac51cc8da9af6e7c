"""The visible text of an HTML mail, with quoted parts marked as plain-text mail marks them."""

from typing import TYPE_CHECKING, NamedTuple

from hermes_proactive.rules.reading.patterns import lazy

if TYPE_CHECKING:
    from selectolax.lexbor import LexborNode

    from hermes_proactive.rules.reading.styles import Ink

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
    ink: "Ink"  # of its parent


class _EndTag(NamedTuple):
    """The end of an element, which comes when its children have been read."""

    tag: str


class _Page:
    """The lines of text that elements make, in the order in which they open and close."""

    def __init__(self) -> None:
        self._lines: list[str] = []
        self._pieces: list[str] = []  # of the line being written
        self._quote_depth = 0
        self.hidden: list[str] = []  # the pieces of text that are not drawn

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

    def hide(self, text: str) -> None:
        for line in text.splitlines():
            if any(map(str.isalpha, line)):
                self.hidden.append(" ".join(line.split()))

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
            self._pieces.append("\t")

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
    return _draw(html).finish()


def shown_text(text: str, html: str) -> str:
    """A mail's plain text, unless it has none or that repeats words which its HTML hides."""
    if not html:
        return text
    page = _draw(html)
    words = " ".join(text.split())
    if not words or any(piece in words for piece in page.hidden):
        return page.finish()
    return text


def _draw(html: str) -> _Page:
    # These are slow to import, and much mail is plain.
    from selectolax.lexbor import LexborHTMLParser

    from hermes_proactive.rules.reading.styles import Ink, Styles, hides_all_within

    page = _Page()
    tree = LexborHTMLParser(_shortened(html))
    if tree.body is None:
        return page
    styles = Styles(tree)
    # A stack, because mail can nest deeper than Python can recurse.
    pending: list[_Visit | _EndTag] = [_Visit(tree.body, Ink())]
    while pending:
        entry = pending.pop()
        if isinstance(entry, _EndTag):
            page.close(entry.tag)
            continue
        node = entry.node
        if node.tag == _TEXT:
            _write_text(entry, page)
        elif node.is_element_node and node.tag not in _UNSEEN:
            style = styles.of(node)
            if "hidden" in node.attributes or hides_all_within(style):
                page.hide(node.text(separator="\n"))
                continue
            if _starts_history(node):
                break
            page.open(node.tag or "")
            pending.append(_EndTag(node.tag or ""))
            pending.extend(reversed(_children(node, entry.ink.under(style))))
    return page


def _shortened(html: str) -> str:
    pieces = html[:_MAX_HTML].split("<", _MAX_TAGS)
    shortened = "<".join(pieces[:_MAX_TAGS])
    return shortened.encode("utf-8", "replace").decode()  # without halves of surrogate pairs


def _write_text(visit: _Visit, page: _Page) -> None:
    text = visit.node.text_content or ""
    if text.strip() and not visit.ink.is_legible:
        page.hide(text)
        return
    parent = visit.node.parent
    page.write(text, preformatted=parent is not None and parent.tag == "pre")


def _starts_history(element: "LexborNode") -> bool:
    attributes = element.attributes
    names = f"{attributes.get('id')} {attributes.get('class')}"
    return _HISTORY.search(names) is not None


def _children(element: "LexborNode", ink: "Ink") -> list[_Visit]:
    return [_Visit(child, ink) for child in element.iter(include_text=True)]
