"""Tells a person's mail from bounces, auto-replies, invitations, notifications and bulk mail."""

from hermes_proactive.model.mail import Mail
from hermes_proactive.model.people import Owner
from hermes_proactive.rules.reading.languages import detect
from hermes_proactive.rules.reading.text import lazy, plain

_PREFIXES = lazy(
    r"(?i)(?:\s*(?:(?:re|fwd?|tr|aw|wg|sv|vs|rv|antw|r[ée]p|réf|回复|回覆|答复|答覆|转发|轉寄|轉發|답장|회신|전달)"
    r"\s?(?:\[\d+\]|\(\d+\))?\s?[:：]|\[(?:ext|external|externe|re|fw)\]:?))+"
)
_LIST_TAG = lazy(r"\s*\[[^\]]{1,40}\]")
_DAEMON = lazy(r"mail(?:er)?[-_. ]?(?:daemon|deliver)|^post[-_]?master\b|\bndr\b")
_FAILED = lazy(
    r"\W*(?:undeliver(?:able|ed)|returned mail|(?:mail |message )?delivery (?:status notification|fail|has failed)"
    r"|failure notice|mail system error|non remis|echec de (?:la )?(?:remise|distribution)|unzustellbar"
    r"|(?:系统)?退信|邮件(?:投递|发送)失败|无法投递|未送达|(?:메일 )?(?:발송|전송|배달) ?(?:실패"
    r"|불가|되지)|メールエラー)"
)
_DELAYED = lazy(
    r"\(delay\)|delivery delayed|delayed mail|warning: (?:message|could not)|\((?:success|relay)\)"
)
_AUTO_REPLY = lazy(
    r"\W*(?:auto(?:matic|mated)?[- ]?(?:reply|respons)|(?:out of (?:the )?office|ooo|absente?"
    r"|absence)(?: auto ?reply| reply)? ?:"
    r"|reponse automatique|automatische antwort|abwesenheitsnotiz|respuesta automatica|risposta automatica"
    r"|自动[回答]复|자동 ?(?:회신|응답|답장)|부재중? ?(?:알림|안내|메시지|자동))"
)
_CALENDAR = lazy(
    r"(?:(?:updated |new )?invitation(?: mise a jour)?|邀请|초대) ?:.*@"
    r"|(?:accepted|declined|tentative(?:ly accepted)?|cancell?ed event|accepte|refuse|已接受|已拒绝"
    r"|수락함|수락됨|거절함) ?:"
)
_ROBOT = lazy(
    r"no[-_.]?reply|do[-_.]?not[-_.]?reply|ne[-_.]?pas[-_.]?repondre|^(?:notifications?|notify"
    r"|alerts?|automated|robot|bot"
    r"|receipts?|bounces?|mailer|calendar-notification|jira|jenkins|cron|auto-?confirm|order-update"
    r"|tracking)(?:[-+_.]|$)"
)
_PUBLISHER = lazy(
    r"(?:news|newsletters?|marketing|promo(?:tions?)?|offers|deals|digest|campaigns?)(?:[-+_.]|$)"
)
_RECEIPT = lazy(
    r"your (?:\w+ )?(?:receipt|order\b.*(?:shipped|confirm|way)|verification code|statement is)"
    r"|receipt (?:from|for your)"
    r"|order confirmation|password reset|reset your password|(?:verify|confirm) your (?:e-?mail|account)|security alert"
    r"|confirmation de (?:votre )?commande|订单确认|验证码|주문 ?(?:확인|완료)|결제 ?완료|인증 ?번호"
)
_ADVERT = lazy(r"\s*[(\[【<](?:광고|广告|ad|adv|pub)[)\]】>]")
_CAMPAIGN_HEADERS = (
    "x-campaign",
    "x-campaignid",
    "x-campaign-id",
    "x-mc-user",
    "x-mailchimp-id",
    "x-csa-complaints",
)
_AUTO_HEADERS = ("x-autoreply", "x-autorespond", "x-autoresponder", "x-vacation")


def bare_subject(subject: str) -> str:
    subject = " ".join(subject[:1000].split())
    tag = _LIST_TAG.match(subject)
    prefixes = _PREFIXES.match(subject) or (tag and _PREFIXES.match(subject, tag.end()))
    return (
        f"{subject[: prefixes.start()]} {subject[prefixes.end() :].strip()}".strip()
        if prefixes
        else subject
    )


def is_list(mail: Mail) -> bool:
    return (
        mail.headers.get("list-post", "no").lower()[:2] != "no"
        or "x-mailman-version" in mail.headers
    )


def by_headers(mail: Mail, owner: Owner) -> str:
    """The origin that the headers show, or ""."""
    headers, sender, subject = (
        mail.headers,
        mail.envelope.sender,
        plain(mail.envelope.subject[:300]),
    )
    mailbox, submitted = (
        sender.email.partition("@")[0][:100],
        headers.get("auto-submitted", "no").lower(),
    )
    precedence = headers.get("precedence", headers.get("x-precedence", "")).lower()
    if _is_report(mail, mailbox, subject):
        return "notification" if _DELAYED.search(subject) else "bounce"
    if (
        submitted.startswith("auto-replied")
        or precedence == "auto_reply"
        or _AUTO_REPLY.match(subject)
    ):
        return "auto_reply"
    if (
        any(name in headers for name in _AUTO_HEADERS)
        or headers.get("x-apple-action") == "VACATION"
    ):
        return "auto_reply"
    if "text/calendar" in mail.content_types or _CALENDAR.match(subject):
        return "calendar"
    if (
        not submitted.startswith("no")
        or _ROBOT.search(mailbox)
        or "multipart/report" in mail.content_types[:1]
    ):
        return "notification"
    if headers.get("return-path", "").strip() == "<>":
        return "auto_reply"
    if _is_bulk(mail, owner, precedence) or _ADVERT.match(subject) or _PUBLISHER.match(mailbox):
        return "bulk"
    return "notification" if not mail.envelope.parents and _RECEIPT.match(subject) else ""


def _is_report(mail: Mail, mailbox: str, subject: str) -> bool:
    if "message/delivery-status" in mail.content_types and mail.content_types[:1] == (
        "multipart/report",
    ):
        return True
    if "x-failed-recipients" in mail.headers or _DAEMON.search(mailbox):
        return True
    unsigned = (
        "@" not in mail.envelope.sender.email or mail.headers.get("return-path", "").strip() == "<>"
    )
    if unsigned and _DAEMON.search(
        f"{mail.envelope.sender.name} {mail.headers.get('from', '')}"[:200].lower()
    ):
        return True
    robot = unsigned or _ROBOT.search(mailbox)
    returned = (
        "message/rfc822" in mail.content_types or "message/delivery-status" in mail.content_types
    )
    return bool(
        (_FAILED.match(subject) and (robot or returned or "able:" in subject))
        or (robot and returned)
    )


def _is_bulk(mail: Mail, owner: Owner, precedence: str) -> bool:
    headers, envelope = mail.headers, mail.envelope
    if is_list(mail):
        return False
    if precedence in ("bulk", "junk") or any(name in headers for name in _CAMPAIGN_HEADERS):
        return True
    # A work list is addressed by its own name; a newsletter is addressed to each reader.
    direct = any(address.email in owner.addresses for address in envelope.to)
    return "list-unsubscribe" in headers and not (
        "list-id" in headers and (envelope.parents or not direct)
    )


def by_text(mail: Mail, own: str) -> str:
    """The origin that the small print shows, or ""."""
    text = plain(own if len(own) < 700 else f"{own[:300]}\n{own[-400:]}")
    tongue, text = detect(text), " " + text.replace("\n", " ")
    if len(own) < 600 and tongue["away"].search(text[:160]) and tongue["away_detail"].search(text):
        return "auto_reply"
    if is_list(mail) or "list-id" in mail.headers:  # the list's own footer says how to unsubscribe
        return ""
    if tongue["automatic"].search(text):
        return "notification"
    if mail.envelope.parents:  # a reply is bulk only if it follows up the sender's own pitch
        rest = mail.text[len(own) :][:2000]
        if rest.count("@") != 1 or mail.envelope.sender.email not in rest:
            return ""
        text = " " + plain(rest).replace("\n", " ")
    return "bulk" if tongue["bulk"].search(text) or len(tongue["pitch"].findall(text)) > 1 else ""
