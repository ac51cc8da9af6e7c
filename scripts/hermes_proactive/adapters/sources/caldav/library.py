"""The caldav library's client, with all that it would do unasked turned off."""

import logging

from caldav.davclient import DAVClient

from hermes_proactive.adapters.sources.caldav.presets import check_is_private
from hermes_proactive.adapters.sources.caldav.server import Server
from hermes_proactive.adapters.sources.calendars.download import SECONDS, USER_AGENT

# Its log quotes addresses and events.
logging.getLogger("caldav").setLevel(logging.CRITICAL + 1)


def client_for(server: Server, url: str) -> DAVClient:
    """A client that looks nothing up in DNS, and repeats no request after a 401 or a 429."""
    check_is_private(url)
    client = DAVClient(
        url=url,
        auth=server.auth,
        timeout=SECONDS,
        ssl_verify_cert=server.certificates,
        headers={"User-Agent": USER_AGENT},
        enable_rfc6764=False,
        rate_limit_handle=False,
    )
    client.session.close()
    client.session = server.session
    return client
