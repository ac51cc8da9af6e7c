import imaplib
import socket

import pytest

from tests.support.dovecot import running_dovecot


@pytest.fixture(scope="session")
def dovecot():
    with running_dovecot() as server:
        yield server


@pytest.fixture
def driver(dovecot):
    return dovecot.account()


@pytest.fixture(autouse=True)
def looked_up(monkeypatch):
    """The hosts that a test asked for. Only loopback resolves, so no preset reaches a provider."""
    hosts, real = [], socket.getaddrinfo

    def resolve(host, port, *args, **options):
        hosts.append((host, port))
        if host not in ("127.0.0.1", "localhost"):
            raise socket.gaierror(socket.EAI_NONAME, "Name or service not known")
        return real("127.0.0.1", port, *args, **options)

    monkeypatch.setattr(socket, "getaddrinfo", resolve)
    monkeypatch.setenv("no_proxy", "*")
    return hosts


@pytest.fixture
def wire(monkeypatch):
    """Everything that clients have sent to the server."""
    sent, real = bytearray(), imaplib.IMAP4.send
    monkeypatch.setattr(
        imaplib.IMAP4, "send", lambda self, data: (sent.extend(data), real(self, data))
    )
    return sent
