"""What a typed text asks for. The plugin loads this file by its path: standard library only."""

import re
from collections.abc import Container
from typing import NamedTuple

ABOUT_ITEMS = {
    "done": "finished|fait|c'est fait|fini|terminé|완료|끝|完成|已完成",
    "drop": "ignore|dismiss|ignorer|무시|忽略",
    "mute": "masquer|차단|静音|屏蔽",
    "snooze": "later|postpone|reporter|reporte|plus tard|미루기|나중에|연기|稍后|推迟",
    "why": "explain|pourquoi|왜|为什么",
    "keep": "garder|기억|记住|保留",
    "edit": "modifier|수정|修改",
    "draft": "brouillon|초안|草稿",
    "book": "réserver|예약|预约",
    "move": "déplacer|이동|改期",
    "accept": "accepter|수락|接受",
    "decline": "refuser|거절|拒绝",
    "remove": "supprimer|삭제|删除",
    "cancel": "annuler|취소|取消",
}
_OTHERS = {
    "list": "inbox|liste|목록|列表",
    "help": "aide|도움말|帮助",
    "add": "remind|ajouter|rappel|추가|添加|提醒",
    "undo": "défaire|되돌리기|撤销",
    "on": "activer|켜기|开启",
    "pause": "off|일시 중지|일시 정지|暂停",
    "resume": "reprendre|재개|恢复",
    "timezone": "time zone|fuseau|시간대|时区",
    "more": "suite|더 보기|更多",
    "clear": "drop old|ignorer anciens|오래된 항목 무시|忽略旧项",
    "sleep": "sommeil|수면|睡眠",
    "go": "valider|승인|确认",
}
TIMED, WORDED = ("snooze", "book", "move"), ("draft", "edit")
CHOOSING = ("accept", "decline", "remove")  # a word of its title may say which event of a clash
LONGEST_REPLY, MOST_STEPS = 12_000, 50
# One character for one, so that a place in the folded text is the same place in the typed one.
_FOLD = {0xFF01 + n: 0x21 + n for n in range(94)} | dict(
    zip(map(ord, "éÉ’。、\u3000\xa0"), "ee'., " + " ", strict=True)
)
_VERBS = {
    word.translate(_FOLD): verb
    for verb, words in (ABOUT_ITEMS | _OTHERS).items()
    for word in (verb, *words.split("|"))
    if word != "clear"
}
_WORDS = sorted(_VERBS, key=len, reverse=True)
_VERB = "(?:" + "|".join(f"({word.replace(' ', ' ?')})" for word in _WORDS) + ")(?![a-z])"
_PREFIX = r"\s*(/nudge(?:@\w+)?(?![a-z_-]))?[ \t:]*"
_NUMBER = r"(?:#|no\.? ?|n° ?|第)?(\d{1,9})(?!\d)(?:번|[号项条])?"
_AND = r"(?:[ ,&+]|and |et |和)*"
_CLOCK = (
    r"[:./-]\d|(?:st|nd|rd|th|er)\b|[시분일주월]| ?(?:[点天月]|个?小时|分钟|周(?![一二三四五六日天末])"
    r"|(?:h|hrs?|hours?|heures?|m|mn|mins?|minutes?|d|days?|j|jours?|w|weeks?|semaines?|[ap]\.?m)(?![a-z]))"
)
_MONTH = (
    r" (?:jan|fe[bv]|ma[riy]|apr|avr|ju[nli]|aug|ao|sep|oct|nov|dec)[a-zû]*\b(?! \d\d?(?![\d:hap]))"
)
_POLITE = (
    r"(?:[\s.,!?…👍✅🙏\ufe0f]|please|pls|thanks|thank you|thx|merci|stp|svp|했어요?|요|了|吧)*"
)
_CODE = r"[ :]*[`*]?(?!(?:to|in|at|on|by) )([a-z]{2}[ -]\d{4}|(?=[a-z]*\d)[a-z\d]{4,8})[`*]?"  # or a slip of one
_NEXT = rf"[ ,;.]{{1,4}}(?:and |et )?(?={_VERB} ?#?\d)"


class Command(NamedTuple):
    verb: str  # "" for numbers alone
    numbers: tuple[int, ...] = ()
    text: str = ""  # as it was typed
    explicit: bool = False  # it is ours whatever its numbers


def _at(pattern: str, text: str, start: int) -> re.Match[str] | None:
    return re.compile(pattern, re.IGNORECASE).match(text, start)


def _numbers(line: str, at: int, verb: str) -> tuple[tuple[int, ...], int]:
    numbers: list[int] = []
    while found := _at((_AND if numbers else "[ :]*") + _NUMBER, line, at):
        if verb in TIMED and _at(f"{_CLOCK}|{_MONTH}" if numbers else _CLOCK, line, found.end()):
            break
        numbers.append(int(found[1]))
        at = found.end()
        if verb in (*WORDED, "book", "move"):
            break
    return tuple(dict.fromkeys(numbers)), at


def _general(verb: str, line: str, text: str, explicit: bool) -> Command | None:
    if verb == "go" and (code := re.fullmatch(_CODE + _POLITE, line, re.IGNORECASE)):
        typed = re.sub("[ -]", "", code[1]).upper()
        return Command(verb, (), typed, explicit or bool(re.fullmatch(r"[A-Z]{2}\d{4}", typed)))
    if verb == "sleep" and (switch := line.strip(" .!?").lower()) in ("on", "off", "status"):
        return Command(verb, (), switch, True)
    return Command(verb, (), text.strip().lstrip(":： "), True) if explicit else None


def _first(text: str, explicit: bool) -> tuple[Command | None, int]:
    line = text.partition("\n")[0].translate(_FOLD)
    prefix = _at(_PREFIX, line, 0)
    explicit, start = explicit or bool(prefix and prefix[1]), prefix.end() if prefix else 0
    unknown = Command("help", explicit=True) if explicit else None
    numbers, at = _numbers(line, start, "")
    word = _at(f" *{_VERB}", line, at)
    if word is None:
        alone = re.fullmatch(r"[\s.!]*", line[at:])
        return Command("" if numbers else "list", numbers, "", explicit) if alone else unknown, len(
            line
        )
    verb, at = _VERBS[_WORDS[(word.lastindex or 1) - 1]], word.end()
    if verb not in ABOUT_ITEMS:
        return unknown if numbers else _general(
            verb, line[at:], text[at : len(line)], explicit
        ), len(line)
    if not numbers:
        numbers, at = _numbers(line, at, verb)
    if verb in WORDED:
        words = (
            ""
            if text[at:].strip() in ".!。"
            else re.sub(r"^[ ]?[:：,](?=\s)|^[:：]", "", text[at:]).strip()
        )
        return Command(verb, numbers, words, explicit), len(text)
    following = re.compile(_NEXT, re.IGNORECASE).search(line, at, at + 100)
    stop, end = following.span() if following else (len(line), len(line))
    if re.fullmatch(_POLITE, line[at:stop], re.IGNORECASE):
        return Command(verb, numbers, "", explicit), end
    takes_words = verb in TIMED or (verb in CHOOSING and numbers)
    return Command(
        verb, numbers, line[at:stop].strip(" ,:.!"), explicit
    ) if takes_words else unknown, end


def parse(text: str) -> list[Command]:
    """Every command in a message; none if any part of it is ordinary talk."""
    commands: list[Command] = []
    rest = text[:LONGEST_REPLY].replace("\r\n", "\n")
    while (rest := rest.lstrip().lstrip("\ufeff\u200e\u200f")) and len(commands) <= MOST_STEPS:
        command, end = _first(
            rest, any(one.explicit and one.verb not in ("go", "sleep") for one in commands)
        )
        if command is None or (command.verb == "list" and not command.explicit):
            return []
        commands.append(command)
        rest = rest[end:]
    if len(text) > LONGEST_REPLY or sum(len(one.numbers) or 1 for one in commands) > MOST_STEPS:
        return [Command("too_long", one.numbers[:1], "", one.explicit) for one in commands[:1]]
    return commands


def may_be_ours(commands: list[Command], reserved: Container[int], *, in_context: bool) -> bool:
    """`in_context` when the text quotes a message of ours, or follows one."""
    return any(
        command.explicit
        or (
            any(n in reserved for n in command.numbers)
            if command.verb and command.numbers
            else in_context
        )
        for command in commands
    )
