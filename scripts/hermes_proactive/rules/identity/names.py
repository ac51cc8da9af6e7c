"""A name as people say it, where a directory has put the family name first."""

from hermes_proactive.rules.reading.patterns import lazy, word_list

_MAX_NAME = 80
_WORD = r"[^\W\d][\w.'’-]*"
# "Becker, Tom", "van der Berg, Anna M." and "Becker, Tom (Sales)"
_FAMILY_NAME_FIRST = lazy(
    rf"(?P<family>{_WORD}(?: {_WORD}){{0,2}}), ?(?P<given>{_WORD}(?: {_WORD})?)(?: [(\[].*)?"
)
_MIDDLE_INITIAL = lazy(r" \w\.?$")


def given_name_first(name: str) -> str:
    """Turn "Becker, Tom" round, but not "Tom Becker, PhD" or "Acme, Inc."."""
    parts = _FAMILY_NAME_FIRST.fullmatch(name[:_MAX_NAME])
    if parts is None:
        return name
    family = parts["family"]
    given = parts["given"]
    is_whole_name = " " in family and family.istitle() and not _has_particle(family)
    is_suffix = given.lower().replace(".", "") in word_list("identity", "after_a_name")
    if is_whole_name or is_suffix:
        return name
    return f"{_MIDDLE_INITIAL.sub('', given)} {family}"


def _has_particle(family: str) -> bool:
    return family.split()[0].lower() in word_list("identity", "before_a_family_name")
