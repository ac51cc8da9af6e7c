"""The visible text of an HTML mail, with quoted parts marked as plain-text mail marks them."""

from hermes_proactive.rules.reading.text import lazy

_MAX_HTML = 200_000
_MAX_TAGS = 3000  # the parser's time grows with the square of the nesting depth
_UNSEEN = frozenset(
    {"head", "style", "script", "title", "template", "noscript", "svg", "-comment", "_comment"}
)
_PARAGRAPHS = frozenset(
    {"p", "h1", "h2", "h3", "h4", "h5", "h6", "ul", "ol", "table", "blockquote", "pre", "hr"}
)
_LINES = frozenset(
    {"div", "li", "tr", "section", "article", "header", "footer", "dt", "dd", "center", "address"}
)
_HIDDEN = lazy(
    r"display:none|visibility:hidden|mso-hide:all|(?<![\w-])(?:opacity|max-height):0(?:px|\.0+)?(?:[;!]|$)"
    r"|(?<![\w-])color:transparent"
)
_NO_SIZE = lazy(r"font-size:(?:0(?:\.0+)?[a-z%]*|1p[xt])(?:[;!]|$)")
_HISTORY = lazy(
    r"divRplyFwdMsg|appendonsend|yahoo_quoted|OLK_SRC_BODY_SECTION|zmail_extra|isForwardContent"
)
_SPACE = lazy(r"\s+")


class _Page:
    def __init__(self) -> None:
        self.lines: list[str] = []
        self.pieces: list[str] = []
        self.depth = 0  # of quoting

    def end_line(self, *, even_if_empty: bool = False) -> None:
        line = "".join(self.pieces).strip()
        self.pieces.clear()
        if line or even_if_empty:
            self.lines.append(f"> {line}" if self.depth else line)

    def edge(self, tag: str) -> None:
        if tag in _LINES or tag in _PARAGRAPHS:
            self.end_line()
        if tag in _PARAGRAPHS and self.lines and self.lines[-1]:
            self.lines.append("")
        if tag in ("td", "th"):
            self.pieces.append(" ")

    def write(self, text: str, *, preformatted: bool) -> None:
        first, *others = text.split("\n") if preformatted else [_SPACE.sub(" ", text)]
        self.pieces.append(first)
        for line in others:
            self.end_line(even_if_empty=True)
            self.pieces.append(line)


def visible_text(html: str) -> str:
    from selectolax.lexbor import (  # slow to import, and most mail has a plain part
        LexborHTMLParser,
        LexborNode,
    )

    html = "<".join(html[:_MAX_HTML].split("<", _MAX_TAGS)[:_MAX_TAGS])
    page, body = _Page(), LexborHTMLParser(html.encode("utf-8", "replace").decode()).body
    # A name stands for the end of an element; a flag says whether a node's text is too small to see.
    stack: list[tuple[LexborNode, bool] | str] = [(body, False)] if body else []
    while stack:
        entry = stack.pop()
        if isinstance(entry, str):
            page.edge(entry)
            page.depth -= entry == "blockquote"
            continue
        node, tiny = entry
        tag = node.tag or ""
        if tag == "-text":
            text = "" if tiny else node.text_content or ""
            page.write(text, preformatted=bool(node.parent and node.parent.tag == "pre"))
            continue
        if tag in _UNSEEN or not node.is_element_node:
            continue
        attributes = node.attributes
        style = _SPACE.sub("", attributes.get("style") or "").lower()
        if "hidden" in attributes or _HIDDEN.search(style):
            continue
        if _HISTORY.search(f"{attributes.get('id')} {attributes.get('class')}"):
            break
        page.edge(tag)
        _open(tag, page)
        tiny = bool(_NO_SIZE.search(style)) if "font-size" in style else tiny
        stack.append(tag)
        stack.extend((child, tiny) for child in reversed(list(node.iter(include_text=True))))
    page.end_line()
    return "\n".join(page.lines)


def _open(tag: str, page: _Page) -> None:
    if tag == "br":
        page.end_line(even_if_empty=True)
    elif tag == "li":
        page.pieces.append("- ")
    elif tag == "blockquote":
        page.depth += 1
