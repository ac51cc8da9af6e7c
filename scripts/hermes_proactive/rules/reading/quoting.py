"""Separates what the sender wrote from the history that their mail client added."""

import re

from hermes_proactive.rules.reading.text import lazy

_MAX_TEXT, _MAX_LINES = 60_000, 2000
_MAX_LINE = 400  # no header or attribution is longer

_SEPARATOR = lazy(
    r"[-‐_=* ]{2,80}(?:original (?:message|e-?mail|appointment)|forwarded (?:by|message)"
    r"|repl(?:y|ied) message|inline attachment|message (?:d'origine|original|transf[ée]r[ée]|initial)"
    r"|mail (?:original|transféré)|courriel (?:original|d'origine)"
    r"|ursprüngliche nachricht|original-?nachricht|weitergeleitete nachricht|mensaje (?:original|reenviado)"
    r"|messaggio (?:originale|inoltrato)|mensagem (?:original|encaminhada)|oorspronkelijk bericht|origineel bericht"
    r"|oprindelig meddelelse|ursprungligt meddelande|opprinnelig melding|wiadomość oryginalna|alkuperäinen viesti"
    r"|исходное сообщение|пересылаемое сообщение|原始[邮郵]件|[转轉][发發寄]的?[邮郵]件"
    r"|回复的原邮件|원본 ?(?:메시지|메일)"
    r"|전달된 ?(?:메시지|메일)|元のメッセージ|original ?-)"
    r"|(?:begin forwarded message|début du message (?:réexpédié|transféré)|anfang der weitergeleiteten nachricht"
    r"|전달된 메시지 시작|下面是被转发的邮件|(?:original|forwarded) message) ?[:：]?$|-{1,3} ?original message"
    r"|#* ?-* ?(?:please )?(?:type your )?reply above this line|_{5,80} ?reply separator"
)
_FROM = "from|de|von|van|da|från|fra|od|от|lähettäjä|kimden|expéditeur"
_FROM += "|发件人|發件人|寄件者|寄件人|差出人|보낸 ?사람|발신자?"
_TO = "to|à|a|an|aan|para|pour|till|til|do|кому|vastaanottaja|kime|destinataire|收件人|收件者|宛先|받는 ?사람|수신자?"
_DATE = (
    "sent|date|envoyé(?: le)?|message du|gesendet|datum|verzonden|inviato|data|enviad[oa](?: el"
    "| em)?|fecha|skickat|sendt"
    "|dato|wysłano|отправлено|дата|lähetetty|发送时间|發送時間|寄件日期|日期|时间|送信日時|보낸 ?날짜|날짜"
)
_OTHER = (
    "subject|cc|bcc|reply-to|sent by|objet|sujet|copie à|betreff|onderwerp|oggetto|asunto|assunto|ämne|emne|temat|тема"
    "|aihe|主题|主題|主旨|抄送|件名|제목|참조"
)
_SENT = ("sent:", "envoyé", "gesendet", "发送", "보낸")
_HEADER = lazy(
    rf"\*?(?:(?P<from>{_FROM})|(?P<to>{_TO})|(?P<date>{_DATE})|(?P<other>{_OTHER}))\s?\*?[:：]"
)
_WROTE = lazy(
    r"\b(?:wrote|writes|a écrit|schrieb|schreef|escribió|escreveu|ha scritto|skrev|kirjoitti|napisał|napsal|yazdı|írta"
    r"|написал|пишет|đã viết|menulis|a scris|έγραψε|geschreven)|写道|寫道|작성|のメール|書きました"
)
_ENDS_WROTE = lazy(r"(?:wrote|writes|a écrit|写道|寫道|님이 작성)[ :：.-]{0,8}$")
_OPENS = lazy(
    r"(?:-+ ?)?(?:on|le|am|op|el|il|em|den|dnia|w dniu|dne|at|in (?:a )?message|vào|pe|在|于) "
    r"|\d|\w{2,9}[.,]+ (?:\w+ )?\d"
)
_YEAR = lazy(r"\b(?:19|20)\d\d(?!\d)|\d[/.-]\d\d?[/.-]\d\d")
_CLOCK = lazy(r"\d:\d\d")
_ADDRESS = lazy(r"\w@[\w-]+\.\w")
_STAMP = lazy(r"\d\d?[/.]\d\d?[/.]\d{2,4},? +\d\d?:\d\d(?::\d\d)?(?: ?[ap]m)?(?: [a-z]{3,4})?$")
# GroupWise's header, and an attribution with the old text on the same line.
_WHOLE_LINE = lazy(
    r">>> ?[^>].{,120} \d\d?:\d\d ?[ap]m ?>>>$|on .{,50}\d:\d\d.{,60}<\S{3,80}> wrote: +[^ >]"
)
_FULL_STOP = lazy(r"[.?!][\"')]$")
_RULE = lazy(r"[-_=*]{4,}$")
_DEVICE = lazy(
    r"(?:sent (?:from|via|with) (?!the |our |a |dhl|ups|fedex|courier|post|wetransfer|my (?:side|end))"
    r"|get outlook for|envoyé (?:de(?:puis)? mon|à partir d)|obtenir outlook"
    r"|gesendet (?:von|mit) |von meinem .{3,30} gesendet|enviado d[eo](?:sde)? |inviato da |verzonden (?:met|vanaf)"
    r"|发自我的|[從从]我的.{3,12}(?:傳送|发送)|获取 ?outlook|.{3,15}에서 보냄$)[^.,?!<]{0,36}(?:<.*>|\.)?$"
)


def own_text(text: str) -> str:
    """The sender's words, answers between quoted lines included. Their signature is still there."""
    lines = text[:_MAX_TEXT].replace("\r\n", "\n").replace("\r", "\n").split("\n")[:_MAX_LINES]
    heads = [line[:_MAX_LINE].strip().lower() for line in lines]
    kept: list[str] = []
    index, quoted_until = 0, -1  # how many lines were kept when the last quote ended
    while index < len(lines):
        head = heads[index]
        if not head:
            kept.append("")
            index += 1
        elif head.startswith(">") and not (head.startswith(">from ") or _WHOLE_LINE.match(head)):
            index = _end_of_quote(lines, heads, index)
            kept.append("")
            quoted_until = len(kept)
        elif (start := _history(heads, index)) is not None:
            del kept[max(len(kept) - (index - start), quoted_until, 0) :]
            kept = kept[:-1] if kept and re.fullmatch("-{3,}.{,40}-{3}", kept[-1].strip()) else kept
            break
        elif _DEVICE.match(head) and any(
            kept
        ):  # the end of the message, unless answers follow between quotes
            if not any(line.startswith((">", "ps", "p.s")) for line in heads[index : index + 12]):
                break
            index += 1
        elif after := _attribution(heads, index):
            if not next(filter(None, heads[after : after + 4]), "").startswith(">"):
                break
            index = after
        else:
            kept.append(lines[index])
            index += 1
    return "\n".join(_trim(kept, quoted_until)).strip()


def _trim(kept: list[str], quoted_until: int) -> list[str]:
    if quoted_until > 0:
        tail = next((line.strip() for line in kept[quoted_until:] if line.strip()), "")
        if tail == "--" or _RULE.match(tail):
            del kept[quoted_until:]
    while kept and (
        not (last := kept[-1].strip()) or _RULE.match(last) or _DEVICE.match(last.lower())
    ):
        kept.pop()
    return kept


def _end_of_quote(lines: list[str], heads: list[str], first: int) -> int:
    """The first line after a quote. Unmarked lines belong to it where a long quoted line was wrapped again."""
    for index in range(first + 1, len(heads)):
        head, before = heads[index], heads[index - 1]
        if head.startswith(">"):
            continue
        resumes = index + 1 < len(heads) and heads[index + 1].startswith(">")
        mid_sentence = (
            len(before) > 60 and before[-1] not in ".?!？。" and not _FULL_STOP.search(before)
        )
        if not (
            head
            and mid_sentence
            and (resumes or len(before) > 80 or not lines[index].lstrip()[:1].isupper())
        ):
            return index
    return len(heads)


def _history(heads: list[str], index: int) -> int | None:
    """If everything from about this line on is an older mail, the line where that starts."""
    head = heads[index]
    if _SEPARATOR.match(head) or _WHOLE_LINE.match(head):
        return index
    if not (first := _HEADER.match(head)):
        return None
    block = heads[index : index + 14]
    labels = {found.lastgroup for line in block if (found := _HEADER.match(line))}
    if first.lastgroup == "to" and (start := _notes_header(heads, index)) is not None:
        return start
    near = {
        found.lastgroup for line in [*filter(None, block)][:4] if (found := _HEADER.match(line))
    }
    dated = any(_ADDRESS.search(line) or _CLOCK.search(line) for line in block[:6])
    # A journey has a "From", a "To" and a "Date" too, but no subject, no address and no "Sent".
    mailed = {"from", "other"} <= labels or any(
        _ADDRESS.search(line) or line.startswith(_SENT) for line in block[:6]
    )
    full = (
        len(labels) >= 3
        or _ADDRESS.search(head)
        or any(line.startswith(_SENT) for line in block[1:2])
    )
    if len(near) >= 2 and full and mailed and (dated or len(labels) == 4):
        return index if "from" in labels or "other" in labels else None
    return index if first.lastgroup == "from" and _STAMP.search(head) else None


def _notes_header(heads: list[str], index: int) -> int | None:
    """Lotus Notes puts a name and a time above "To:", with no label."""
    above = [line for line in range(index - 1, max(-1, index - 10), -1) if heads[line]][:4]
    for place, line in enumerate(above):
        if stamp := _STAMP.search(heads[line]):
            named_above = (
                stamp.start() <= len("on ")
                and place + 1 < len(above)
                and line - above[place + 1] <= 2
            )
            if not named_above:
                return line
            sent_by = heads[above[place + 1]].startswith("sent by") and place + 2 < len(above)
            return above[place + 1 + sent_by]
    return None


def _attribution(heads: list[str], index: int) -> int:
    """If "On Monday, Tom wrote:" starts on this line, the line after it, and otherwise 0."""
    head = heads[index]
    opens = _OPENS.match(head)
    if not (opens or head.endswith((":", "：", "<", ">", "wrote", "writes", "..."))):
        return 0
    joined = ""
    for after, line in enumerate(heads[index : index + 3], index + 1):
        if not line or (
            joined and (line.startswith(">") and not re.match(r"> ?(?::|wrote:|a écrit ?:)$", line))
        ):
            break
        if joined and (
            not (opens or joined.endswith("<")) or (_OPENS.match(line) and _YEAR.search(line))
        ):
            break
        joined = f"{joined} {line}".strip()
        quote_follows = next(filter(None, heads[after : after + 3]), "").startswith(">")
        if _is_attribution(joined, opens=bool(opens), quote_follows=quote_follows):
            return after
    return 0


def _is_attribution(line: str, *, opens: bool, quote_follows: bool) -> bool:
    colon, ends_wrote = line.endswith((":", "：")), bool(_ENDS_WROTE.search(line))
    if not (
        colon
        or ends_wrote
        or (line.endswith(">") and (_WROTE.search(line) or (opens and quote_follows)))
    ):
        return False
    wrote, address = bool(_WROTE.search(line)), bool(_ADDRESS.search(line))
    year, clock = bool(_YEAR.search(line)), bool(_CLOCK.search(line))
    if wrote:
        return (
            (quote_follows and (len(line) < 80 or opens or address))
            or address
            or (opens and (year or clock))
        )
    return (address and year and (clock or opens) and line.rstrip(" :：").endswith((">", ")"))) or (
        quote_follows and ((year and clock) or address or line.startswith("quoting "))
    )
