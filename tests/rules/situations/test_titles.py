"""Which titles name an occasion, and which the owner's absence."""

import pytest

from hermes_proactive.rules.situations.titles import names_an_absence, names_an_occasion


@pytest.mark.parametrize(
    "title",
    ["Mum's birthday", "Tom B-Day", "Lena🎂", "Anniversaire de Léa", "엄마생신", "结婚纪念日"],
)
def test_an_occasion(title):
    assert names_an_occasion(title)


@pytest.mark.parametrize(
    "title",
    [
        "Dentist",
        "Buy birthday cake",
        "Birthday present",
        "King's Birthday",
        "Queen’s Official Birthday",
        "Cadeau anniversaire",
        "생일선물",
        "生日礼物",
    ],
)
def test_no_occasion(title):
    assert not names_an_occasion(title)


@pytest.mark.parametrize(
    "title",
    [
        "OOO until Monday",
        "Out of the office",
        "Vacation!",
        "🌴 On summer vacation in Rome",
        "Vacation (Rome)",
        "En vacances à Nice",
        "여름 휴가",
        "年假",
    ],
)
def test_an_absence(title):
    assert names_an_absence(title)


@pytest.mark.parametrize("title", ["", "Tom out of office", "Holiday planning", "휴가 계획"])
def test_no_absence(title):
    assert not names_an_absence(title)


@pytest.mark.parametrize(
    ("title", "is_away"),
    [
        ("Vacation Mallorca", True),
        ("Family vacation", True),
        ("Family holiday Crete 🌴", True),
        ("Vacances Bretagne", True),
        ("가족 휴가 제주도", True),
        ("休假 三亚", True),
        ("Holiday party", False),
        ("Vacation requests due", False),
        ("Leave for Boston", False),
        ("Tom vacation", False),
        ("Book vacation", False),
        ("Vacances scolaires", False),
        ("휴가 신청", False),
    ],
)
def test_more_may_be_said_of_a_whole_days_absence(title, is_away):
    assert names_an_absence(title, lasts_all_day=True) == is_away
