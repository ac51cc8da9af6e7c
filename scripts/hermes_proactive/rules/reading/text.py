"""One spelling for each character, so that patterns need not list them all; and patterns that compile late."""

import re
import unicodedata
from functools import cache
from typing import cast

# Pairs of a traditional character and the simplified one that the patterns use.
_TRADITIONAL = (
    "請请煩烦幫帮發发給给們们這这個个週周禮礼號号後后會会將将嗎吗麼么時时間间點点聽听內内兩两幾几過过還还沒没經经謝谢"
    "郵邮寫写覆复復复確确認认訴诉見见議议問问題题資资價价報报單单傳传處处辦办準准備备儘尽盡尽遲迟為为無无對对應应該该"
    "讓让說说話话聯联繫系隨随歡欢樂乐節节國国聖圣誕诞婦妇勞劳動动兒儿軍军慶庆來来現现開开關关於于從从並并當当進进預预"
    "計计劃划約约訂订閱阅審审簽签轉转帳账賬账匯汇費费負负責责務务擔担親亲愛爱總总師师長长頭头補补機机線线結结鏈链統统"
    "參参詢询樣样裡里裏里邊边託托鐘钟暫暂數数據据須须麵面趕赶誤误戶户廣广優优屆届財财購购驗验碼码達达遞递貨货諒谅納纳"
    "紹绍證证順顺調调壞坏爭争擱搁罷罢駕驾體体訓训試试慮虑蓋盖寬宽錯错選选決决覺觉諮咨難难誰谁飯饭氣气緊紧晝昼樓楼門门"
    "館馆廳厅場场張张佈布員员聲声饋馈"
)
_MARKS = {"’‘ʼ`´": "'", "“”«»„": '"', "–—‑−": "-", "。": ".", "、": ",", "〜": "~"}


@cache
def _table() -> dict[int, str]:
    table = {code: unicodedata.normalize("NFD", chr(code))[0] for code in range(0xC0, 0x180)}
    table |= {code: chr(code - 0xFEE0) for code in range(0xFF01, 0xFF5F)}
    table |= dict.fromkeys((0xA0, 0x2009, 0x202F, 0x3000), " ")
    table |= {ord(old): new for old, new in zip(_TRADITIONAL[::2], _TRADITIONAL[1::2], strict=True)}
    return table | {ord(old): new for olds, new in _MARKS.items() for old in olds}


def plain(text: str) -> str:
    """Lower case, without accents, wide forms or traditional characters. Every character keeps its position."""
    return (text if text.isascii() else text.translate(_table())).lower()


class _Lazy:
    def __init__(self, source: str) -> None:
        self._source = source

    def __getattr__(self, name: str) -> object:
        setattr(self, name, value := getattr(re.compile(self._source), name))
        return value


def lazy(source: str) -> re.Pattern[str]:
    """Compiled on first use, because most runs import the reader and read no mail."""
    return cast("re.Pattern[str]", _Lazy(source))
