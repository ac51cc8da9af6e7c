"""A real SMTP server on loopback: one port with TLS from the start, and one with STARTTLS."""

import socket
import ssl
from contextlib import ExitStack, contextmanager
from dataclasses import dataclass, field

import jwt
from aiosmtpd.controller import Controller
from aiosmtpd.smtp import AuthResult

from tests.support.dovecot import ACCENTED_PASSWORD, HOST, PASSWORD, TOKEN_KEY


def server_context(folder):
    context = ssl.SSLContext(ssl.PROTOCOL_TLS_SERVER)
    context.load_cert_chain(folder / "cert.pem", folder / "key.pem")
    return context


@dataclass
class Post:
    """What the server does and has seen during one test."""

    envelopes: list = field(default_factory=list)
    logins: list = field(default_factory=list)  # the mechanism of each try
    unknown: set = field(default_factory=set)  # addresses that it refuses, as sender or recipient
    refuses_logins: bool = False
    refuses_mail: bool = False
    loses_answers: bool = False
    on_mail: list = field(default_factory=list)  # each is called with the mail, once it is taken


class SmtpServer:
    def __init__(self):
        self.post, self.ports = Post(), {}

    def authenticate(self, _server, _session, _envelope, mechanism, login):
        self.post.logins.append(mechanism)
        is_right = login.password.decode() in (PASSWORD, ACCENTED_PASSWORD)
        return AuthResult(success=is_right and not self.post.refuses_logins, handled=False)

    async def auth_XOAUTH2(self, server, _arguments):
        self.post.logins.append("XOAUTH2")
        user, bearer, *_ = (await server.challenge_auth("")).decode().split("\1")
        token = jwt.decode(bearer.removeprefix("auth=Bearer "), TOKEN_KEY, ["HS256"])
        is_right = user == f"user={token['email']}" and "SMTP.Send" in token["scp"]
        return AuthResult(success=is_right and not self.post.refuses_logins, handled=False)

    async def handle_MAIL(self, _server, session, envelope, address, _options):
        if not session.authenticated or address in self.post.unknown:
            return "553 5.7.1 Sender address rejected"
        envelope.mail_from = address
        return "250 OK"

    async def handle_RCPT(self, _server, _session, envelope, address, _options):
        if address in self.post.unknown:
            return "550 5.1.1 No such user"
        envelope.rcpt_tos.append(address)
        return "250 OK"

    async def handle_DATA(self, server, _session, envelope):
        if self.post.refuses_mail:
            return "554 5.7.1 Looks like spam"
        self.post.envelopes.append(envelope)
        for action in self.post.on_mail:
            action(envelope.content)
        if self.post.loses_answers:
            server.transport.abort()
        return "250 Queued"


@contextmanager
def running_smtp(certificate_folder):
    server, context = SmtpServer(), server_context(certificate_folder)
    kinds = {
        "tls": {"ssl_context": context, "auth_require_tls": False},
        # Like Microsoft's, this one offers no PLAIN.
        "starttls": {"tls_context": context, "auth_exclude_mechanism": ["PLAIN"]},
        "no tls": {"auth_require_tls": False},
    }
    with ExitStack() as stack:
        for kind, options in kinds.items():
            with socket.create_server((HOST, 0)) as free:
                server.ports[kind] = free.getsockname()[1]
            controller = Controller(
                server,
                HOST,
                server.ports[kind],
                server_hostname="smtp.test",
                authenticator=server.authenticate,
                ready_timeout=60,
                **options,
            )
            controller.start()
            stack.callback(controller.stop)
        yield server
