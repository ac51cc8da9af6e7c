"""A stand-in for Microsoft's sign-in service, over TLS on loopback. Dovecot takes its tokens."""

import json
import threading
import time
from base64 import urlsafe_b64encode
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from urllib.parse import parse_qsl

import jwt

from tests.support.dovecot import HOST, TOKEN_KEY
from tests.support.mail import ME
from tests.support.smtp import server_context

CLIENT_ID = "00001111-aaaa-2222-bbbb-3333cccc4444"


def refusal(error, code):
    description = f"AADSTS{code}: No.\r\nTrace ID: 1"
    return {"error": error, "error_codes": [code], "error_description": description}


class FakeMicrosoft(ThreadingHTTPServer):
    def __init__(self, certificate_folder, mailbox):
        super().__init__((HOST, 0), Handler)
        self.socket = server_context(certificate_folder).wrap_socket(self.socket, server_side=True)
        self.url = f"https://{HOST}:{self.server_port}"
        self.mailbox, self.address, self.tenant = mailbox, ME, "a-workplace"
        self.lifetime = 3600
        self.refusal = None  # the answer to every request for a token, if set
        self.consented = set()
        self.refresh_tokens, self.redeemed = [], []

    def __enter__(self):
        threading.Thread(target=self.serve_forever, args=(0.01,), daemon=True).start()
        return self

    def __exit__(self, *_):
        self.shutdown()
        self.server_close()

    def configuration(self, tenant):
        if tenant == "nowhere":
            return refusal("invalid_tenant", 90002)
        root = f"{self.url}/{tenant}"
        return {
            "issuer": f"{root}/v2.0",
            "authorization_endpoint": f"{root}/oauth2/v2.0/authorize",
            "token_endpoint": f"{root}/oauth2/v2.0/token",
            "device_authorization_endpoint": f"{root}/oauth2/v2.0/devicecode",
        }

    def device_code(self, form):
        if form["client_id"] != CLIENT_ID:
            return refusal("unauthorized_client", 700016)
        page = {"user_code": "K7QX2M", "verification_uri": f"{self.url}/devicelogin"}
        return {"device_code": form["scope"], "expires_in": 900, "interval": 1, **page}

    def token(self, form):
        if self.refusal:
            return self.refusal
        if form["grant_type"] == "refresh_token":
            scopes = form["scope"]
            self.redeemed.append(form["refresh_token"])
            if form["refresh_token"] not in self.refresh_tokens:
                return refusal("invalid_grant", 700082)
            if not self.consented.issuperset(scopes.split()):
                return refusal("invalid_grant", 65001)
        else:
            scopes = form["device_code"]
            self.consented.update(scopes.split())

        now = int(time.time())
        times = {"iat": now - 5, "exp": now + 3600, "sub": "1"}
        access = {"email": self.address, "mailbox": self.mailbox, "scp": scopes, **times}
        identity = {"aud": CLIENT_ID, "iss": self.url, "tid": self.tenant, **times}
        self.refresh_tokens.append(f"refresh-canary-{len(self.refresh_tokens)}-{'x' * 1500}")
        return {
            "token_type": "Bearer",
            "scope": scopes,
            "expires_in": self.lifetime,
            "access_token": jwt.encode(access, TOKEN_KEY),
            "id_token": jwt.encode(identity, TOKEN_KEY),
            "refresh_token": self.refresh_tokens[-1],
            "client_info": urlsafe_b64encode(b'{"uid": "1", "utid": "2"}').decode(),
        }


class Handler(BaseHTTPRequestHandler):
    wbufsize = -1

    def log_message(self, *_):
        pass

    def do_GET(self):
        self.answer(self.server.configuration(self.path.split("/")[1]))

    def do_POST(self):
        form = dict(parse_qsl(self.rfile.read(int(self.headers["Content-Length"])).decode()))
        if "devicecode" in self.path:
            self.answer(self.server.device_code(form))
        else:
            self.answer(self.server.token(form))

    def answer(self, value):
        body = json.dumps(value).encode()
        self.send_response(400 if "error" in value else 200)
        self.send_header("Content-Length", str(len(body)))
        self.end_headers()
        self.wfile.write(body)
