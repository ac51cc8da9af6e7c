"""OAuth, Gmail and Calendar on loopback, with scopes, quota, paging, batches, etags and faults.

    with FakeGoogle() as google:
        dana = google.account()                      # change it as Gmail or Calendar would
        dana.add(raw_mail("a")); dana.put_event("review", start=..., end=...)
        with profile.runtime() as runtime:
            google.link(runtime, write=True)         # as `connect google` does

A login names the server that issued it, so every process that opens it comes here and none goes
to Google. A subclass adds routes with `@route`. `google.log` lists the calls, and `google.fail`
makes some go wrong.
"""

import base64
import hashlib
import itertools
import json
import re
import threading
import time
from contextlib import suppress
from dataclasses import dataclass, field
from datetime import UTC, datetime, timedelta
from email import message_from_bytes
from email.utils import parsedate_to_datetime
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from urllib.parse import parse_qs, unquote, urlencode, urlsplit

from hermes_proactive.adapters.profile import secrets_of
from hermes_proactive.adapters.sources.google.login import Login, read_secret, write_secret
from hermes_proactive.app import accounts
from hermes_proactive.model.settings.sources import GoogleCalendar, GoogleSource
from tests.support.mail import ME, NOW

PREFIX = "https://www.googleapis.com/auth/"
READ, WRITE = ("gmail.readonly", "calendar.readonly"), ("gmail.compose", "calendar.events")
GMAIL = "/gmail.googleapis.com/gmail/v1/users/me"
CALENDAR = "/www.googleapis.com/calendar/v3"
EVENTS = CALENDAR + "/calendars/([^/]+)/events"
READS_MAIL = ("gmail.readonly", "gmail.modify")
READS_EVENTS = ("calendar.readonly", "calendar.events", "calendar")
CLIENT_ID, CLIENT_SECRET = "1234-desk.apps.googleusercontent.com", "client-secret-canary"


class Refusal(Exception):
    """Raise it in a route to answer with Google's error body."""

    def __init__(self, status, reason="", headers=None, body=None):
        self.status, self.headers = status, headers or {}
        error = {
            "code": status,
            "message": reason,
            "errors": [{"reason": reason, "message": reason}],
        }
        self.body = {"error": error} if body is None else body


@dataclass
class Call:
    method: str
    path: str
    query: dict
    headers: dict  # lower-case names
    body: bytes
    batched: bool = False
    name: str = ""  # the route's
    account: "Account" = None
    scopes: tuple = ()
    status: int = 0

    @property
    def json(self):
        return json.loads(self.body)

    def get(self, name, default=None):
        return self.query.get(name, [default])[0]


@dataclass
class Fault:
    name: str
    status: int
    reason: str
    times: float
    skip: int
    headers: dict
    body: object
    drop: str
    action: object


def route(method, pattern, name, scopes=(), units=0):
    """Serve a path for any of the scopes.

    The method gets the `Call` and the groups, and returns JSON or None (204).
    """

    def mark(function):
        function.route = (method, re.compile(pattern), name, scopes, units)
        return function

    return mark


def moment(when):
    """Of an event's start or end."""
    value = datetime.fromisoformat(when.get("dateTime") or when["date"])
    return value if value.tzinfo else value.replace(tzinfo=UTC)


def _when(value):
    if isinstance(value, dict):
        return value
    return {"dateTime" if isinstance(value, datetime) else "date": value.isoformat()}


@dataclass
class Calendar:
    entry: dict  # as calendarList gives it
    events: dict = field(default_factory=dict)  # by id; a series is kept as its instances
    changed: dict = field(default_factory=dict)  # id to the tick of its last change
    oldest_token: int = 0


class Account:
    def __init__(self, address):
        self.address, self.aliases = address, []
        self.messages, self.history, self.calendars = {}, [], {}
        self.tick = self.oldest_history = 1000
        self.spent = []  # when, and how many units
        self._threads = {}
        self.add_calendar(address, address, primary=True)

    def _next(self):
        self.tick += 3
        return self.tick

    def _record(self, kind, message, **more):
        brief = {
            "id": message["id"],
            "threadId": message["threadId"],
            "labelIds": list(message["labelIds"]),
        }
        self.history.append({"id": str(self._next()), kind: [{"message": brief, **more}]})

    def add(self, raw, labels=("INBOX",), *, thread=None, at=None, silently=False):
        """Returns the id. `silently` leaves no history."""
        head, key = message_from_bytes(raw), f"{0x18C0000000000000 + self._next():x}"
        thread = thread or self._threads.get(head["In-Reply-To"], key)
        self._threads[head["Message-ID"]] = thread
        at = at or (parsedate_to_datetime(head["Date"]) if head["Date"] else NOW)
        self.messages[key] = {
            "id": key,
            "threadId": thread,
            "labelIds": list(labels),
            "internalDate": str(int(at.timestamp() * 1000)),
            "sizeEstimate": len(raw),
            "raw": raw,
        }
        if not silently:
            self._record("messagesAdded", self.messages[key])
        return key

    def relabel(self, key, add=(), remove=()):
        message = self.messages[key]
        message["labelIds"] = [
            label for label in (*message["labelIds"], *add) if label not in remove
        ]
        for kind, labels in (("labelsAdded", add), ("labelsRemoved", remove)):
            if labels:
                self._record(kind, message, labelIds=list(labels))

    def delete(self, key, *, silently=False):
        message = self.messages.pop(key)
        if not silently:
            self._record("messagesDeleted", message)

    def expire_history(self):
        self.oldest_history = self._next()

    def add_calendar(self, key, name, role="owner", **more):
        self.calendars[key] = Calendar({"id": key, "summary": name, "accessRole": role, **more})

    def calendar(self, key="primary"):
        if found := self.calendars.get(self.address if key == "primary" else key):
            return found
        raise Refusal(404, "notFound")

    def put_event(self, key, calendar="primary", *, silently=False, **fields):
        """Create an event or change its fields. `start` and `end` may be datetimes or dates."""
        place = self.calendar(calendar)
        fields |= {
            end: _when(fields[end])
            for end in ("start", "end", "originalStartTime")
            if end in fields
        }
        new = {
            "id": key,
            "iCalUID": f"{fields.get('recurringEventId', key)}@google.com",
            "status": "confirmed",
            "summary": key,
            "eventType": "default",
            "organizer": {"email": place.entry["id"], "self": True},
        }
        place.events[key] = new | place.events.get(key, {}) | fields | {"etag": f'"{self._next()}"'}
        if not silently:
            place.changed[key] = self.tick
        return place.events[key]

    def put_series(
        self, key, start, count, every=timedelta(7), length=timedelta(hours=1), **fields
    ):
        """Returns the ids of its instances."""
        starts = [start + every * n for n in range(count)]
        names = [f"{key}_{at.astimezone(UTC):%Y%m%dT%H%M%SZ}" for at in starts]
        for name, at in zip(names, starts, strict=True):
            instance = {"summary": key, "recurringEventId": key, "originalStartTime": at} | fields
            self.put_event(name, start=at, end=at + length, **instance)
        return names

    def cancel_event(self, key, calendar="primary", *, details=False):
        """Without `details`, a listing gives little but its id."""
        self.put_event(key, calendar, status="cancelled", bare=not details)

    def expire_sync_tokens(self, calendar="primary"):
        self.calendar(calendar).oldest_token = self._next()


class FakeGoogle:
    page_size = 100
    quota = None  # Gmail units for each account and minute; Google's figure is 6000
    gives_sync_tokens = True
    empty_pages = False  # every listing starts with a page that holds only a token

    def __init__(self):
        self.accounts, self.log, self.faults = {}, [], []
        self.grants, self.access, self.codes = {}, {}, {}  # token or code to (account, scopes, ...)
        self.clock, self.lock, self._serial = time.monotonic, threading.RLock(), itertools.count(1)
        members = (getattr(type(self), name) for name in dir(type(self)))
        self.routes = [member for member in members if hasattr(member, "route")]
        self.server = ThreadingHTTPServer(("127.0.0.1", 0), _Handler)
        self.server.google = self
        self.url = f"http://127.0.0.1:{self.server.server_port}"

    def __enter__(self):
        threading.Thread(target=self.server.serve_forever, args=(0.01,), daemon=True).start()
        return self

    def __exit__(self, *_):
        self.server.shutdown()
        self.server.server_close()

    def account(self, address=ME):
        if address not in self.accounts:
            self.accounts[address] = Account(address)
        return self.accounts[address]

    def login(self, address=ME, scopes=READ):
        token = f"refresh-canary-{next(self._serial)}"
        self.grants[token] = (self.account(address), tuple(scopes))
        return Login(CLIENT_ID, CLIENT_SECRET, token, tuple(scopes), self.url, account=address)

    def entry(self, secrets, address=ME, *, write=False):
        """Store new logins, and return the entry for the mailbox and the primary calendar."""
        self.login(address).save(secrets, read_secret(address))
        writing = {}
        if write:
            self.login(address, WRITE).save(secrets, write_secret(address))
            writing = {"write_scopes": WRITE, "grant": f"grant{next(self._serial)}"}
        return GoogleSource(
            type="google", account=address, calendars=(GoogleCalendar(id=address),), **writing
        )

    def link(self, runtime, address=ME, *, write=False):
        accounts.link(runtime, self.entry(secrets_of(runtime.store.binding), address, write=write))

    def end_logins(self, address=ME):
        for tokens in (self.grants, self.access):
            for token in [
                token for token, (account, _) in tokens.items() if account.address == address
            ]:
                del tokens[token]

    def consent(self, url, address=ME, refuse=(), add=()):
        """Agree in the browser. Returns the address that it is sent on to."""
        assert url.startswith(f"{self.url}/accounts.google.com/o/oauth2/v2/auth?")
        asked = {name: value for name, (value,) in parse_qs(urlsplit(url).query).items()}
        assert (asked["response_type"], asked["code_challenge_method"]) == ("code", "S256")
        assert (asked["client_id"], asked["access_type"]) == (CLIENT_ID, "offline")
        scopes = [scope.removeprefix(PREFIX) for scope in asked["scope"].split()]
        if asked.get("include_granted_scopes") == "true":
            scopes += [
                scope
                for account, held in self.grants.values()
                if account.address == address
                for scope in held
            ]
        code = f"4/code-canary-{next(self._serial)}"
        self.codes[code] = (
            address,
            [scope for scope in (*scopes, *add) if scope not in refuse],
            asked,
        )
        return f"{asked['redirect_uri']}?{urlencode({'state': asked['state'], 'code': code})}"

    def fail(
        self,
        name,
        status=0,
        reason="",
        *,
        times=1,
        skip=0,
        headers=None,
        body=None,
        drop="",
        action=None,
    ):
        """Spoil the next `times` calls of the routes that match `name`, after `skip` good ones.

        `action(call)` runs first, and may sleep or kill. `status` answers in the route's place.
        `drop` is "before" (close the connection), "after" (do the work, then close) or "status" (do
        the work, then answer `status`).
        """
        self.faults.append(Fault(name, status, reason, times, skip, headers, body, drop, action))

    def calls(self, name=".*"):
        return [call for call in self.log if re.fullmatch(name, call.name)]

    def _fault(self, call):
        with self.lock:
            for fault in self.faults:
                if fault.times > 0 and re.fullmatch(fault.name, call.name):
                    fault.skip -= 1
                    if fault.skip < 0:
                        fault.times -= 1
                        return fault
        return None

    def answer(self, method, target, headers, body, batched=False):
        """Status, headers and body; None to close the connection."""
        address = urlsplit(target)
        headers = {name.lower(): value for name, value in headers.items()}
        call = Call(method, address.path, parse_qs(address.query), headers, body, batched)
        matches = (
            (one, one.route[1].fullmatch(call.path))
            for one in self.routes
            if one.route[0] == method
        )
        handler, found = next(((one, found) for one, found in matches if found), (None, None))
        call.name = handler.route[2] if handler else "unknown"
        self.log.append(call)
        fault = self._fault(call)
        if fault and fault.action:
            fault.action(call)
        try:
            result = None
            if not (fault and (fault.drop == "before" or (fault.status and not fault.drop))):
                if handler is None:
                    raise Refusal(404, "notFound")
                with self.lock:
                    self._admit(call, *handler.route[3:])
                    result = handler(self, call, *map(unquote, found.groups()))
            if fault and fault.status:
                raise Refusal(fault.status, fault.reason, fault.headers, fault.body)
            if fault and fault.drop:
                return None
            call.status, extra = 204 if result is None else 200, {}
        except Refusal as refusal:
            call.status, extra, result = refusal.status, refusal.headers, refusal.body
        if isinstance(result, tuple):
            return call.status, *result
        data = (
            result
            if isinstance(result, bytes)
            else b""
            if result is None
            else json.dumps(result).encode()
        )
        return call.status, {"Content-Type": "application/json", **extra}, data

    def _admit(self, call, scopes, units):
        if not scopes:
            return
        token = call.headers.get("authorization", "").removeprefix("Bearer ")
        if token not in self.access:
            raise Refusal(401, "authError")
        call.account, call.scopes = self.access[token]
        if not set(scopes) & set(call.scopes):
            raise Refusal(403, "insufficientPermissions")
        units, now = 60 if call.get("format") in ("raw", "full") else units, self.clock()
        if (
            self.quota
            and units + sum(cost for at, cost in call.account.spent if at > now - 60) > self.quota
        ):
            raise Refusal(403, "rateLimitExceeded")
        call.account.spent.append((now, units))

    def page(self, call, name, items, **last):
        """One page of `items`. `last` goes on the last page only."""
        if self.empty_pages and items and not call.get("pageToken"):
            return {"nextPageToken": "0"}
        start = int(call.get("pageToken", 0))
        end = start + min(self.page_size, int(call.get("maxResults", 100)))
        found = {name: items[start:end]} if items[start:end] else {}
        return found | ({"nextPageToken": str(end)} if end < len(items) else last)

    @route("POST", "/oauth2.googleapis.com/token", "token")
    def token(self, call):
        form = {name: value for name, (value,) in parse_qs(call.body.decode()).items()}
        if basic := call.headers.get("authorization"):
            form["client_id"], form["client_secret"] = (
                base64.b64decode(basic.split()[1]).decode().split(":")
            )
        if (form.get("client_id"), form.get("client_secret")) != (CLIENT_ID, CLIENT_SECRET):
            raise Refusal(401, body={"error": "invalid_client"})
        more = {}
        if form["grant_type"] == "authorization_code" and form["code"] in self.codes:
            address, scopes, asked = self.codes.pop(form["code"])
            proof = base64.urlsafe_b64encode(
                hashlib.sha256(form["code_verifier"].encode()).digest()
            ).rstrip(b"=")
            if (proof.decode(), form["redirect_uri"]) == (
                asked["code_challenge"],
                asked["redirect_uri"],
            ):
                form["refresh_token"] = more["refresh_token"] = self.login(
                    address, scopes
                ).refresh_token
        if form.get("refresh_token") not in self.grants:
            raise Refusal(400, body={"error": "invalid_grant", "error_description": "Bad Request"})
        account, granted = self.grants[form["refresh_token"]]
        scopes = (
            tuple(scope.removeprefix(PREFIX) for scope in form.get("scope", "").split()) or granted
        )
        if not set(scopes) <= set(granted):
            raise Refusal(400, body={"error": "invalid_scope"})
        token = f"access-canary-{next(self._serial)}"
        self.access[token] = (account, scopes)
        return {
            "access_token": token,
            "expires_in": 3599,
            "scope": " ".join(PREFIX + one for one in scopes),
            **more,
        }

    @route("POST", "/oauth2.googleapis.com/revoke", "revoke")
    def revoke(self, call):
        (token,) = parse_qs(call.body.decode())["token"]
        if token not in self.grants:
            raise Refusal(400, body={"error": "invalid_token"})
        self.end_logins(self.grants[token][0].address)
        return {}

    @route("POST", "/gmail.googleapis.com/batch", "batch")
    def batch(self, call):
        whole = message_from_bytes(
            f"Content-Type: {call.headers['content-type']}\n\n".encode() + call.body
        )
        if len(whole.get_payload()) > 25:
            raise Refusal(429, "rateLimitExceeded")
        answers = b""
        for part in whole.get_payload():
            line, _, rest = part.get_payload().partition("\n")
            method, target, _ = line.split()
            answer = self.answer(
                method, target, dict(message_from_bytes(rest.encode())), b"", batched=True
            )
            status, _, data = answer or (503, {}, b"{}")
            name = " ".join(part["Content-ID"][1:].split())
            head = (
                f"--part\r\nContent-Type: application/http\r\nContent-ID: <response-{name}\r\n\r\n"
            )
            answers += (
                f"{head}HTTP/1.1 {status} -\r\nContent-Type: application/json\r\n\r\n".encode()
                + data
                + b"\r\n"
            )
        return {"Content-Type": "multipart/mixed; boundary=part"}, answers + b"--part--"

    @route("GET", GMAIL + "/profile", "profile", (*READS_MAIL, "gmail.compose"), 1)
    def profile(self, call):
        return {"emailAddress": call.account.address, "historyId": str(call.account.tick)}

    @route("GET", GMAIL + "/settings/sendAs", "sendAs.list", READS_MAIL, 1)
    def send_as(self, call):
        others = [
            alias
            if isinstance(alias, dict)
            else {"sendAsEmail": alias, "verificationStatus": "accepted"}
            for alias in call.account.aliases
        ]
        return {"sendAs": [{"sendAsEmail": call.account.address, "isPrimary": True}, *others]}

    @route("GET", GMAIL + "/messages", "messages.list", READS_MAIL, 5)
    def list_messages(self, call):
        terms = dict(term.split(":") for term in call.get("q", "").split())
        after, before = int(terms.pop("after", 0)), int(terms.pop("before", 2**40))
        labels = {
            *call.query.get("labelIds", ()),
            *([terms.pop("in").upper()] if "in" in terms else ()),
        }
        if terms:
            raise Refusal(400, "invalidArgument")
        hidden = set() if call.get("includeSpamTrash") == "true" else {"SPAM", "TRASH"}
        found = [
            {"id": one["id"], "threadId": one["threadId"]}
            for one in sorted(
                call.account.messages.values(),
                key=lambda one: (int(one["internalDate"]), one["id"]),
            )
            if after <= int(one["internalDate"]) // 1000 < before
            and labels <= set(one["labelIds"])
            and not hidden & set(one["labelIds"])
        ]
        return self.page(call, "messages", found[::-1])

    def shown(self, call, message):
        shown = {name: value for name, value in message.items() if name != "raw" and value != []}
        if call.get("format") == "raw":
            return shown | {"raw": base64.urlsafe_b64encode(message["raw"]).decode().rstrip("=")}
        wanted = {name.lower() for name in call.query.get("metadataHeaders", ())}
        fields = message_from_bytes(message["raw"]).items()
        headers = [
            {"name": name, "value": str(value)}
            for name, value in fields
            if name.lower() in wanted or not wanted
        ]
        return (
            shown if call.get("format") == "minimal" else shown | {"payload": {"headers": headers}}
        )

    @route("GET", GMAIL + "/messages/([^/]+)", "messages.get", READS_MAIL, 20)
    def get_message(self, call, key):
        if key not in call.account.messages:
            raise Refusal(404, "notFound")
        return self.shown(call, call.account.messages[key])

    @route("GET", GMAIL + "/threads/([^/]+)", "threads.get", READS_MAIL, 40)
    def get_thread(self, call, key):
        if found := [
            self.shown(call, one)
            for one in call.account.messages.values()
            if one["threadId"] == key
        ]:
            return {"id": key, "messages": found}
        raise Refusal(404, "notFound")

    @route("GET", GMAIL + "/history", "history.list", READS_MAIL, 2)
    def list_history(self, call):
        start = int(call.get("startHistoryId"))
        if start < call.account.oldest_history:
            raise Refusal(404, "notFound")
        records = [record for record in call.account.history if int(record["id"]) > start]
        return self.page(call, "history", records) | {"historyId": str(call.account.tick)}

    @route(
        "GET",
        CALENDAR + "/users/me/calendarList",
        "calendarList.list",
        ("calendar.readonly", "calendar"),
    )
    def list_calendars(self, call):
        entries = [place.entry for place in call.account.calendars.values()]
        entries = [
            one
            for one in entries
            if not call.get("minAccessRole") or one["accessRole"] != "freeBusyReader"
        ]
        return self.page(
            call,
            "items",
            [one for one in entries if call.get("showHidden") or not one.get("hidden")],
        )

    @route("GET", EVENTS, "events.list", READS_EVENTS)
    def list_events(self, call, calendar):
        place, token = call.account.calendar(calendar), call.get("syncToken")
        if call.get("singleEvents") != "true" or (
            token and {"timeMin", "timeMax", "orderBy"} & set(call.query)
        ):
            raise Refusal(400, "invalid")
        if token and int(token) < place.oldest_token:
            raise Refusal(410, "fullSyncRequired")
        low, high = (
            moment({"date": call.get(name, far)})
            for name, far in (("timeMin", "1900-01-01"), ("timeMax", "2900-01-01"))
        )
        found = [
            {
                name: one[name]
                for name in ("id", "etag", "status", "recurringEventId", "originalStartTime")
                if name in one
            }
            if one.get("bare") and one["status"] == "cancelled"
            else one
            for one in place.events.values()
            if (
                place.changed.get(one["id"], 0) > int(token)
                if token
                else (one["status"] != "cancelled" or call.get("showDeleted") == "true")
                and self._within(one, low, high)
            )
        ]
        last = {"nextSyncToken": str(call.account.tick)} if self.gives_sync_tokens else {}
        about = {name: place.entry[name] for name in ("summary", "accessRole")}
        return about | self.page(call, "items", found, **last)

    @staticmethod
    def _within(event, low, high):
        try:
            return moment(event["end"]) > low and moment(event["start"]) < high
        except (KeyError, ValueError):  # a test's damaged event
            return True

    @route("GET", EVENTS + "/([^/]+)", "events.get", READS_EVENTS)
    def get_event(self, call, calendar, key):
        """Write routes call this too: it checks If-Match."""
        event = call.account.calendar(calendar).events.get(key)
        if event is None:
            raise Refusal(404, "notFound")
        if call.headers.get("if-match", event["etag"]) != event["etag"]:
            raise Refusal(412, "conditionNotMet")
        return event


class _Handler(BaseHTTPRequestHandler):
    protocol_version = "HTTP/1.1"
    disable_nagle_algorithm = True

    def handle(self):
        with suppress(ConnectionError):  # a client that was killed
            super().handle()

    def serve(self):
        body = self.rfile.read(int(self.headers.get("Content-Length", 0)))
        answer = self.server.google.answer(self.command, self.path, dict(self.headers), body)
        if answer is None:
            self.close_connection = True
            return
        status, headers, data = answer
        self.send_response(status)
        for name, value in {**headers, "Content-Length": len(data)}.items():
            self.send_header(name, str(value))
        self.end_headers()
        self.wfile.write(data)

    do_GET = do_POST = do_PUT = do_PATCH = do_DELETE = serve

    def log_message(self, *_):
        pass
