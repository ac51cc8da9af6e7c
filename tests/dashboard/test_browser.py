import pytest

from hermes_proactive.dashboard.view import SourceLine, page_values
from tests.dashboard.chromium import chromium
from tests.support.week import DANA, PRIYA, mail, played

pytestmark = pytest.mark.browser
MARKUP = "<img src=x><script>document.title='x'</script>"


def test_the_page_in_chromium(serve):
    with played(
        mail("01 10:00", "m1", PRIYA, DANA, "Could you send it today?", "W" * 90), end="01 15:00"
    ) as player:
        values = page_values(player.stage.runtime, reveal=True)
    values["sources"].append(SourceLine(name=MARKUP, read_at=None, is_fresh=False))
    server = serve(lambda: values)
    with chromium() as browser:
        browser.call("/url", url=server.url)
        browser.submit("wrong")
        assert "Tries left: 4" in browser.value("document.body.innerText")
        browser.call("/se/log", type="browser")  # that refusal
        browser.submit(server.code)
        assert browser.value("[location.href, document.cookie]") == [
            server.url,
            "",
        ]
        assert MARKUP in browser.value("document.body.innerText")
        assert browser.value("document.querySelectorAll('script, img').length") == 0
        assert browser.value("performance.getEntriesByType('resource').length") == 0

        looks = {}
        for width, scheme in ((1200, "light"), (320, "dark")):
            browser.emulate(width, scheme)
            assert browser.value("document.documentElement.scrollWidth") == width
            looks[scheme] = browser.value(
                "[getComputedStyle(document.body).backgroundColor,"
                " getComputedStyle(document.querySelector('main'))"
                ".gridTemplateColumns.split(' ').length]"
            )
        assert looks == {"light": ["rgb(246, 244, 239)", 2], "dark": ["rgb(17, 19, 23)", 1]}
        assert browser.call("/se/log", type="browser") == []
