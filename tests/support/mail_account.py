"""One account on Dovecot and the SMTP server, as the writers' contract drives it."""

from datetime import UTC, datetime
from email import message_from_bytes, policy

from tests.support.dovecot import HOST, PASSWORD
from tests.support.mail import ME
from tests.support.profile import run_cli
from tests.support.smtp import Post


def parse(raw):
    return message_from_bytes(raw, policy=policy.default)


class MailAccount:
    def __init__(self, dovecot, smtp):
        self.mailbox, self.port, self.ca_file = dovecot.account(), dovecot.port, dovecot.ca_file
        self.smtp_ports = smtp.ports
        self.post = smtp.post = Post()
        self.sent_folder, self.drafts_folder = "Sent", "Drafts"

    def arguments(self):
        server = ["--host", f"{HOST}:{self.port}", "--ca-file", self.ca_file]
        return ["connect", "imap", ME, *server, "--user", self.mailbox.user]

    def write_options(self, kind="tls"):
        return ["--write", "--smtp-host", f"{HOST}:{self.smtp_ports[kind]}"]

    def connect(self, *options, password=PASSWORD):
        return run_cli(*self.arguments(), *options, input=f"{password}\n")

    def link(self, runtime, *options):
        result = self.connect(*options or self.write_options())
        assert result.exit_code == 0, result.output
        runtime.load_settings()

    def refuse(self):
        self.post.refuses_mail = True

    def on_write(self, action):
        self.post.on_mail.append(lambda _: action())

    def receive(self, raw, folder="INBOX"):
        self.mailbox.add(raw, folder, received=datetime.now(UTC))

    def file_as_provider(self, raw):
        self.receive(raw, self.sent_folder)

    def delivered(self):
        return [parse(envelope.content) for envelope in self.post.envelopes]

    def files(self, folder):
        """The folder's files, without making the folder."""
        path = self.mailbox.folder("INBOX") / f".{folder}"
        return [*path.glob("cur/*"), *path.glob("new/*")]

    def sent(self):
        return [parse(path.read_bytes()) for path in self.files(self.sent_folder)]

    def drafts(self):
        return [parse(path.read_bytes()) for path in self.files(self.drafts_folder)]
