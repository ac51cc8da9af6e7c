from dataclasses import replace
from datetime import datetime, timedelta

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from hermes_proactive.rules.reading.dates import find_due, find_when
from tests.rules.reading.samples import MONDAY, OWNER


def table(rows):
    return [
        tuple(part.strip() for part in row.split("="))
        for row in rows.replace("\n", ";").split(";")
        if row.strip()
    ]


def short(due):
    return due.isoformat().replace("2027-", "").replace("T", " ")[:11] if due else ""


# Written on Monday 1 March 2027 at 10:00.
IN_MAIL = """
Friday week = 03-12; 2 days after tomorrow = 03-04
before the month is out = 03-31; 3 days after Christmas = 12-28
vendredi dernier délai = 03-05; 9:30 - 11:00 on Thursday = 03-04 09:30
by Thursday = 03-04; by 17:03 on Thursday = 03-04 17:03; by 8:30am on Thursday = 03-04 08:30
by 11:00 today = 03-01 11:00; by 11 March = 03-11; March 3rd = 03-03
on the 15th = 03-15; Monday = 03-08
Thursday at 3 = 03-04 15:00; Thursday by noon = 03-04 12:00
tomorrow morning = 03-02; by 5pm = 03-01 17:00
tonight at 8 = 03-01 20:00; by midnight tomorrow = 03-02 23:59; EOD = 03-01
EOD Friday = 03-05; Friday EOD = 03-05
end of the week = 03-05; end of next week = 03-12; end of the month = 03-31
end of April = 04-30; next Friday = 03-12
a week on Friday = 03-12; in two weeks = 03-15
within 5 business days = 03-08; a fortnight hence = 03-15
three months from now = 06-01; the twenty-first of March = 03-21
march first = 03-01; the eighteenth of May = 05-18
twentieth of June = 06-20; second Wednesday of October = 10-13
last day of next month = 04-30; 31-Oct-27 = 10-31
by 17.03. = 03-17; by 3/15 = 03-15; by 15/3 = 03-15; by 12/3 = 03-12
2027.04.02 = 04-02; by Fri = 03-05; thu. = 03-04
tomorrow (Tuesday) = 03-02; Tuesday the 16th = 03-16
Christmas Eve = 12-24; a quarter to 2 tomorrow = 03-02 13:45
two Sundays from now = 03-14; tomorrow at lunch = 03-02
9 tomorrow morning = 03-02; Friday, 5 March = 03-05
after the meeting on Tuesday, send it by Friday = 03-05; at 9am on Saturday = 03-06 09:00
in 2 days = 03-03
d'ici vendredi = 03-05; après-demain = 03-03; le 1er avril = 04-01
jeudi à 14h30 = 03-04 14:30; le 2/4 = 04-02
fin mars = 03-31; sous huitaine = 03-09; dans quinze jours = 03-16
mardi en quinze = 03-16; le vingt et un mars = 03-21
lundi prochain = 03-08; demain midi = 03-02 12:00; le 3e jour d'octobre = 10-03
le 17 04 = 04-17; mer. = 03-03
jeudi après-midi = 03-04; dans vingt-quatre heures = 03-02 10:00
le lendemain du 14 mars = 03-15; noël = 12-25
목요일까지 = 03-04; 다음 주 화요일 = 03-09; 내일모레 = 03-03
3월 15일(월) = 03-15; 이달 말까지 = 03-31
내일 오후 3시 반 = 03-02 15:30; 이틀 안에 = 03-03; 시월 삼일 = 10-03
이천이십칠년 유월 십오일 = 06-15; 15일에 = 03-15
10월 셋째 화요일 = 10-19; 스물네시간 안에 = 03-02 10:00; 일주일 후 = 03-08
금요일 퇴근 전까지 = 03-05; 광복절 = 08-15
周五前 = 03-05; 下週二 = 03-09; 下個禮拜三 = 03-10; 大后天 = 03-04
月底 = 03-31; 三个工作日内 = 03-04; 聽日 = 03-02
明天下午三点半 = 03-02 15:30; 下个月二十号 = 04-20; 三月廿五號 = 03-25
周四下班前 = 03-04; 一星期後 = 03-08
明晚8点 = 03-02 20:00; 3月12日（周五） = 03-12; 國慶節 = 10-01
"""
NO_DAY = """
the week of 8 March; la semaine du 8 mars; 3일 전; last week's Sunday; third Tuesday after Easter
last Friday; yesterday; next week; every Monday
the invoice of 15 February; Friday 15 March; 30 February 2028
we sat down; the sun is out; about 1/2 of them; open 24/7
version 3.10 is out; the second one; the 5th floor; by 9am
3 may be enough; call 555-0134; have a good day; in the morning
mardi dernier; mardi prochain; il y en a 12
지난주 금요일; 3일 동안; 上周五; 每周一; 3号楼; 快一点; 两点建议
"""
TYPED = """
tomorrow 15:30 = 03-02 15:30; friday 11:00 = 03-05 11:00; 3pm = 03-01 15:00
15:30 = 03-01 15:30; 9:00 = 03-02 09:00
in 2 hours = 03-01 12:00; 2h = 03-01 12:00; 45m = 03-01 10:45
3d = 03-04; next week = 03-08; tonight = 03-01 20:00
after lunch = 03-01 14:00; tomorrow morning = 03-02 09:00; fri = 03-05
in half an hour = 03-01 10:30; 1w = 03-08
tomorrow = 03-02; at 5 = 03-01 17:00; this weekend = 03-06; noon = 03-01 12:00; for 2 days = 03-03
내일 오후 3시 = 03-02 15:00; 2시간 후 = 03-01 12:00; 다음 주 = 03-08; 오늘 저녁 = 03-01 18:00
明天下午3点 = 03-02 15:00; 半小时后 = 03-01 10:30; 今晚 = 03-01 20:00; 下周 = 03-08
demain 15h30 = 03-02 15:30; 15h = 03-01 15:00; à 18h = 03-01 18:00
dans 2 heures = 03-01 12:00; ce soir = 03-01 19:00
1h30 = 03-01 11:30; in 2h 15m = 03-01 12:15; dans 1h30 = 03-01 11:30
à 1h30 = 03-01 13:30; 3h30 demain = 03-02 15:30
"""


@pytest.mark.parametrize(("text", "day"), table(IN_MAIL))
def test_days_in_mail(text, day):
    assert short(find_due(text, MONDAY, OWNER)) == day


@pytest.mark.parametrize("text", [row[0] for row in table(NO_DAY)])
def test_it_abstains(text):
    assert find_due(text, MONDAY, OWNER) is None


@pytest.mark.parametrize(("text", "moment"), table(TYPED))
def test_typed_times(text, moment):
    when = find_when(text, MONDAY, OWNER)
    assert (short(when.due), when.start, when.end) == (moment, 0, len(text))


@pytest.mark.parametrize(
    ("text", "phrase"),
    [
        ("call Mum on Friday at 3pm", "on Friday at 3pm"),
        ("tomorrow at 9 buy 2 lamps", "tomorrow at 9"),
        ("book lunch with Sam tomorrow", "tomorrow"),
        ("prepare Monday's slides by Thursday", "by Thursday"),
        ("İzmir tickets in 2 hours", "in 2 hours"),
        ("appeler Léa demain à 9h", "demain à 9h"),
        ("내일 오후 3시에 치과 전화", "내일 오후 3시에"),
        ("明天下午3点给妈妈打电话", "明天下午3点"),
    ],
)
def test_the_span_leaves_the_rest_of_a_reminder(text, phrase):
    when = find_when(text, MONDAY, OWNER)
    assert text[when.start : when.end] == phrase


@pytest.mark.parametrize(
    "text", ["", "whenever", "25:99", "yesterday", "today 9:00", "31 February"]
)
def test_typed_nonsense_is_no_time(text):
    assert find_when(text, MONDAY, OWNER) is None


def test_a_clock_change_before_the_deadline_is_followed():
    sent_at = datetime.fromisoformat("2027-03-26T10:00+01:00")
    assert find_due("Monday at 3pm", sent_at, OWNER).at.isoformat() == "2027-03-29T15:00:00+02:00"


def test_a_time_is_the_writers_unless_it_names_a_zone():
    seoul = datetime.fromisoformat("2027-03-02T07:00+09:00")  # still Monday in Berlin
    assert find_due("tomorrow at 3pm", seoul, OWNER).at.isoformat() == "2027-03-03T15:00:00+09:00"
    assert (
        find_due("3pm PST on Thursday", MONDAY, OWNER).at.isoformat() == "2027-03-04T15:00:00-08:00"
    )


@pytest.mark.parametrize(
    ("order", "zone", "day"),
    [
        ("dmy", "UTC", "07-06"),
        ("mdy", "Europe/Berlin", "06-07"),
        ("auto", "Europe/Berlin", "07-06"),
        ("auto", "UTC", ""),
    ],
)
def test_day_and_month_order(order, zone, day):
    owner = replace(OWNER, date_order=order, timezone=zone)
    assert short(find_due("by 6/7", MONDAY, owner)) == day
    assert short(find_due("avant le 6/7", MONDAY, owner)) == "07-06"


PIECES = sorted(
    {word for row in table(IN_MAIL + NO_DAY + TYPED) for word in row[0].split()}
    | set("0/.:-年월h,")
)


@settings(derandomize=True, max_examples=400, deadline=None)
@given(
    st.lists(st.sampled_from(PIECES) | st.integers(0, 9999).map(str), max_size=7),
    st.sampled_from(["", " "]),
    st.integers(0, 400),
)
def test_any_text_gives_a_future_time_or_none(pieces, glue, days):
    text, now = glue.join(pieces), MONDAY + timedelta(days)
    due, when = find_due(text, now, OWNER), find_when(text, now, OWNER)
    for found in filter(None, (due, when and when.due)):
        assert found.at >= now if found.at else found.day >= now.date()
    assert when is None or 0 <= when.start < when.end <= len(text)
