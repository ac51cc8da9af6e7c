"""What the name of a mail folder or Gmail label says about the mail in it."""

import re
import unicodedata
from collections.abc import Iterable
from typing import Literal

Role = Literal["mail", "drafts", "discarded"]


def _names(text: str) -> frozenset[str]:
    return frozenset(name.strip() for name in text.split(","))


TRASH = _names("""trash, bin, deleted, deleted items, deleted messages, corbeille, éléments supprimés,
    messages supprimés, papierkorb, gelöscht, gelöschte elemente, gelöschte objekte, papelera, elementos eliminados,
    cestino, posta eliminata, lixeira, itens excluídos, prullenbak, verwijderde items, kosz, корзина, удаленные,
    휴지통, 지운 편지함, 지운편지함, 已删除, 已删除邮件, 已刪除的郵件, 垃圾桶, 垃圾箱, 废纸篓, 回收站, ゴミ箱""")
SPAM = _names("""spam, junk, junk email, junk e-mail, junk-e-mail, junk mail, bulk, bulk mail, courrier indésirable,
    indésirables, pourriel, spamverdacht, correo no deseado, posta indesiderata, lixo eletrônico, ongewenste e-mail,
    спам, 스팸, 스팸함, 스팸메일함, 스팸편지함, 정크 메일, 垃圾邮件, 垃圾郵件, 迷惑メール""")
# What waits in an outbox has not been sent either.
DRAFTS = _names("""drafts, draft, templates, outbox, unsent messages, brouillons, brouillon, entwürfe, entwurf,
    borradores, bozze, rascunhos, concepten, черновики, 임시보관함, 임시 보관함, 草稿, 草稿箱, 草稿夹, 下書き""")


def role(names: Iterable[str]) -> Role:
    plain = {unicodedata.normalize("NFC", name).strip().lower() for name in names}
    if plain & TRASH or plain & SPAM:
        return "discarded"
    return "drafts" if plain & DRAFTS else "mail"


def folder_role(path: str) -> Role:
    """The role of a folder such as `[Gmail]/Trash`, `.INBOX.Junk` or `Trash.sbd/Old`, in IMAP's UTF-7 or not."""
    return role(re.split(r"[./\\]", re.sub(r"&([A-Za-z0-9+,]+)-", _utf7, path)))


def _utf7(match: re.Match[str]) -> str:
    return f"+{match[1].replace(',', '/')}-".encode().decode("utf-7", "replace")
