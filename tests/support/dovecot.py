"""A real Dovecot 2.3 on loopback, with TLS. Any login name is an account of its own."""

import ipaddress
import itertools
import os
import shutil
import socket
import ssl
import subprocess
import tempfile
import threading
import time
from base64 import b64encode
from contextlib import contextmanager, suppress
from datetime import UTC, datetime, timedelta
from functools import partial
from pathlib import Path

from cryptography import x509
from cryptography.hazmat.primitives import hashes, serialization
from cryptography.hazmat.primitives.asymmetric import ec
from imapclient import IMAPClient, imap_utf7

from hermes_proactive.adapters.sources.imap.access import credential
from hermes_proactive.adapters.sources.imap.source import imap_source
from hermes_proactive.model.home import Home
from hermes_proactive.model.settings.parsing import parse_settings
from tests.support.mail import ME, NOW, OWNER
from tests.support.needs import missing, program

HOST = "127.0.0.1"
PASSWORD = 'app "pass" word\\1'
ACCENTED_PASSWORD = "mot-de-passé-비밀"
CONFIG = """
base_dir = {root}/run
state_dir = {root}/state
log_path = {root}/log
protocols = imap
listen = 127.0.0.1
default_internal_user = {user}
default_internal_group = {group}
default_login_user = {user}
first_valid_uid = 1
first_valid_gid = 0
ssl = required
ssl_cert = <{root}/cert.pem
ssl_key = <{root}/key.pem
auth_failure_delay = 0
mail_location = maildir:~/mail
mail_fsync = never
mail_max_userip_connections = 100
auth_mechanisms = plain xoauth2
passdb {{
  driver = oauth2
  mechanisms = xoauth2
  args = {root}/oauth2
}}
passdb {{
  driver = passwd-file
  args = username_format=plain {root}/passwords
}}
passdb {{
  driver = passwd-file
  args = username_format=accented {root}/passwords
}}
userdb {{
  driver = static
  args = uid={user} gid={group} home={root}/homes/%u
}}
namespace inbox {{
  inbox = yes
  mailbox Out {{
    special_use = \\Sent
  }}
  mailbox Rubbish {{
    special_use = \\Trash
  }}
  mailbox Everything {{
    special_use = \\All
  }}
}}
service anvil {{
  chroot =
  unix_listener anvil-auth-penalty {{
    mode = 0
  }}
}}
service imap-login {{
  chroot =
  service_count = 0
  inet_listener imap {{
    port = {plain_port}
  }}
  inet_listener imaps {{
    port = {port}
  }}
}}
"""
# Dovecot checks a token's signature and address itself, and opens the mailbox that it names.
TOKEN_KEY = b"the key with which the test's tokens are signed"
OAUTH2 = """
introspection_mode = local
local_validation_key_dict = fs:posix:prefix={root}/keys/
username_attribute = email
pass_attrs = user=%{{oauth2:mailbox}}
"""


def write_certificate(folder):
    """A self-signed cert.pem, good for 127.0.0.1 alone, and its key.pem."""
    key, now = ec.generate_private_key(ec.SECP256R1()), datetime.now(UTC)
    name = x509.Name([x509.NameAttribute(x509.NameOID.COMMON_NAME, "test server")])
    certificate = (
        x509.CertificateBuilder(
            name, name, key.public_key(), 1, now - timedelta(1), now + timedelta(30)
        )
        .add_extension(
            x509.SubjectAlternativeName([x509.IPAddress(ipaddress.ip_address(HOST))]),
            critical=False,
        )
        .sign(key, hashes.SHA256())
    )
    pem = serialization.Encoding.PEM
    (folder / "cert.pem").write_bytes(certificate.public_bytes(pem))
    (folder / "key.pem").write_bytes(
        key.private_bytes(pem, serialization.PrivateFormat.PKCS8, serialization.NoEncryption())
    )


class MemorySecrets(dict):
    set = dict.__setitem__


class Dovecot:
    def __init__(self, root, user):
        self.root, self.user, self.ca_file = root, user, str(root / "cert.pem")
        with socket.create_server((HOST, 0)) as one, socket.create_server((HOST, 0)) as other:
            self.port, self.plain_port = one.getsockname()[1], other.getsockname()[1]
        self._numbers = itertools.count()

    def own(self, path):
        os.chown(path, self.user.pw_uid, -1)

    def account(self):
        return Account(self, f"user{next(self._numbers)}")


@contextmanager
def running_dovecot():
    """Dovecot keeps no mail as root, so root runs it as `nobody`, in a folder open to them."""
    executable = program("dovecot", "dovecot-imapd")
    if not subprocess.check_output([executable, "--version"], text=True).startswith("2.3"):
        missing("these tests configure Dovecot 2.3, as in Debian 12")
    import grp
    import pwd

    as_root = os.geteuid() == 0
    user = pwd.getpwnam("nobody") if as_root else pwd.getpwuid(os.geteuid())
    root = Path(tempfile.mkdtemp(prefix="dovecot-", dir="/tmp"))  # socket paths must be short
    server = Dovecot(root, user)
    write_certificate(root)
    (root / "homes").mkdir()
    (root / "passwords").write_text(
        f"plain:{{PLAIN}}{PASSWORD}\naccented:{{PLAIN}}{ACCENTED_PASSWORD}\n", "utf-8"
    )
    (root / "oauth2").write_text(OAUTH2.format(root=root))
    key = root / "keys" / "default" / "HS256" / "default"
    key.parent.mkdir(parents=True)
    key.write_bytes(b64encode(TOKEN_KEY))
    names = {"user": user.pw_name, "group": grp.getgrgid(user.pw_gid).gr_name}
    (root / "conf").write_text(
        CONFIG.format(root=root, port=server.port, plain_port=server.plain_port, **names)
    )
    for path in (root, *root.iterdir()):
        server.own(path)
    identity = {"user": user.pw_uid, "group": user.pw_gid, "extra_groups": []} if as_root else {}
    process = subprocess.Popen([executable, "-F", "-c", root / "conf"], cwd=root, **identity)
    try:
        end = time.monotonic() + 60
        while not (root / "run" / "master.pid").exists():
            assert process.poll() is None and time.monotonic() < end, "Dovecot did not start"
            time.sleep(0.02)
        yield server
    finally:
        process.terminate()
        process.wait(60)
        shutil.rmtree(root, ignore_errors=True)


class Account:
    """One mailbox, changed from outside. It is a `Driver` for the mail sources' contract."""

    def __init__(self, server, user):
        self.server, self.user, self.password, self.config = server, user, PASSWORD, {}
        self.entry = {
            "type": "imap",
            "account": ME,
            "host": HOST,
            "port": server.port,
            "user": user,
        }
        self.entry["ca_file"] = server.ca_file
        self._numbers = itertools.count(1_000_000_000)
        self.folder("INBOX")

    def source(self):
        settings = parse_settings(
            {"me": ME, "timezone": "Europe/Berlin", "sources": [self.entry]} | self.config
        )
        (entry,) = settings.sources
        secrets = MemorySecrets({entry.secret_name: self.password})
        return imap_source(
            entry, settings, OWNER, partial(credential, entry, Home.current(), secrets)
        )

    @contextmanager
    def client(self, folder="INBOX"):
        context = ssl.create_default_context(cafile=self.server.ca_file)
        with IMAPClient(HOST, self.server.port, ssl_context=context, timeout=120) as client:
            client.login(self.user, PASSWORD)
            client.select_folder(folder)
            yield client

    def folder(self, name):
        home = self.server.root / "homes" / self.user
        path = home / "mail" / ("" if name == "INBOX" else "." + imap_utf7.encode(name).decode())
        if not path.exists():
            for part in (home, home / "mail", path, path / "cur", path / "new", path / "tmp"):
                part.mkdir(exist_ok=True)
                self.server.own(part)
        return path

    def add(self, raw, folder="INBOX", received=NOW, flags=""):
        """Delivered as a file, since APPEND would not keep a date in the future."""
        name, path = f"{next(self._numbers)}.test", self.folder(folder)
        draft = path / "tmp" / name
        draft.write_bytes(raw)
        self.server.own(draft)
        os.utime(draft, (received.timestamp(),) * 2)
        draft.rename(path / "cur" / f"{name}:2,{flags}" if flags else path / "new" / name)
        return name

    def _file(self, handle):
        (path,) = self.folder("INBOX").glob(f"**/{handle}*")
        return path

    def add_draft(self, raw):
        self.add(raw, "Drafts")
        self.add(raw, flags="D")

    def delete(self, handle):
        self._file(handle).unlink()

    def move(self, handle, folder):
        self._file(handle).rename(self.folder(folder) / "new" / handle)

    def trash(self, handle):
        self.move(handle, "Trash")

    def break_source(self):
        self._relay = Relay(self.server.port, cut_after=0)
        self.entry["port"] = self._relay.port

    def mend_source(self):
        self._relay.close()
        self.entry["port"] = self.server.port


class Relay:
    """Passes connections on, counts the server's bytes, and drops each after `cut_after`."""

    def __init__(self, port, cut_after=float("inf")):
        self._target, self.cut_after, self.received = port, cut_after, 0
        self.before_answer = lambda: None
        self._listener = socket.create_server((HOST, 0))
        self.port = self._listener.getsockname()[1]
        threading.Thread(target=self._accept, daemon=True).start()

    def close(self):
        with suppress(OSError):
            self._listener.shutdown(socket.SHUT_RDWR)
        self._listener.close()

    def _accept(self):
        with suppress(OSError):
            while near := self._listener.accept()[0]:
                far = socket.create_connection((HOST, self._target))
                for end in (near, far):
                    end.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
                for ends in ((near, far, False), (far, near, True)):
                    threading.Thread(target=self._copy, args=ends, daemon=True).start()

    def _copy(self, source, sink, counted):
        total = 0
        with source:
            with suppress(OSError):
                while data := source.recv(4096):
                    total += len(data) * counted
                    self.received += len(data) * counted
                    if total > self.cut_after:
                        break
                    if counted:
                        self.before_answer()
                    sink.sendall(data)
            with suppress(OSError):
                sink.shutdown(socket.SHUT_RDWR)
