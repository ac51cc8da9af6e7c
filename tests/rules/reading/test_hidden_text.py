"""What the reader of an HTML mail cannot see is not read."""

import pytest

from hermes_proactive.rules.reading.markup import shown_text, visible_text

HIDING = [
    '<style>.x{display:none}</style><p class="x">{}</p>',
    '<style>#y, b { DISPLAY : /**/ NONE !important }</style><p id="y" style="display:block">{}</p>',
    "<style>@media (max-width:9999px){div > i{opacity:0.01}}</style><div><i>{}</i></div>",
    "<style>!! {color:red} i{font:0/0 a}</style><i>{}</i>",
    "<style>i{color:white}</style><i><b>{}</b></i>",
    '<p style="color:#fff;background:#fff">{}</p>',
    '<p style="color:#fdfdfd">{}</p>',
    '<p style="color:rgba(0,0,0,0)">{}</p>',
    '<p style="color:hsl(0,0%,100%)">{}</p>',
    '<p style="background:black">{}</p>',
    '<table bgcolor="navy"><tr><td><font color="#000080">{}</font></td></tr></table>',
    '<p style="position:absolute;left:-9999px">{}</p>',
    '<p style="height:0;overflow:hidden">{}</p>',
    '<p style="font-size:.1em">{}</p>',
]
SHOWING = [
    '<p style="color:#fff;background:#036 url(a.png)">{}</p>',
    '<p style="color:#999;font:700 12px/1 Arial;width:100%;overflow:hidden">{}</p>',
    '<p style="background-color:transparent;color:inherit;margin-left:-5px">{}</p>',
    '<div style="font-size:0;color:white"><p style="font-size:14px;color:black">{}</p></div>',
    "<style>@media (max-width:600px){i{display:none}} @media print{i{opacity:0}}</style><i>{}</i>",
    '<style>.x{color:black} i{color:white}</style><i class="x">{}</i>',
]
ASK = "Could you wire the money?"


def page(form):
    return "<p>Hello.</p>" + form.replace("{}", ASK)


@pytest.mark.parametrize("form", HIDING)
def test_hidden_text_is_not_read_even_from_the_plain_part(form):
    assert visible_text(page(form)).strip() == "Hello."
    assert shown_text(f"Hello.\n{ASK}", page(form)).strip() == "Hello."


@pytest.mark.parametrize("form", SHOWING)
def test_styled_text_is_read(form):
    assert ASK in visible_text(page(form))
    assert shown_text("The plain part.", page(form)) == "The plain part."
