"""Whether a name in the Korean alphabet sounds like one in Latin letters."""

import re

# Unicode orders the syllables by their first consonant, then their vowel, then their last one.
_FIRST_SYLLABLE = 0xAC00
_LAST_SYLLABLE = 0xD7A3
_FINALS_PER_VOWEL = 28
_SYLLABLES_PER_INITIAL = 588

# The Latin letter for each first consonant; a space is the silent one.
_INITIALS = "ggnddrmbbss jjcgtph"
# The last consonants that survive in a Latin spelling, by their number.
_FINALS = {4: "n", 8: "r", 16: "m", 21: "ng"}
# Latin consonants that the Korean alphabet does not tell from others.
_SAME_CONSONANTS = str.maketrans("lkvf", "rgbp")


def is_syllable(letter: str) -> bool:
    return _FIRST_SYLLABLE <= ord(letter) <= _LAST_SYLLABLE


def sounds_like(hangul: str, latin: str) -> bool:
    """Whether two spellings have the same consonants, with vowels in the same places."""
    return _outline(_romanised(hangul)) == _outline(latin)


def _romanised(word: str) -> str:
    """A rough Latin spelling, with "a" for every vowel."""
    spelling = ""
    for syllable in filter(is_syllable, word):
        number = ord(syllable) - _FIRST_SYLLABLE
        initial = _INITIALS[number // _SYLLABLES_PER_INITIAL].strip()
        final = _FINALS.get(number % _FINALS_PER_VOWEL, "")
        spelling += f"{initial}a{final}"
    return spelling


def _outline(word: str) -> str:
    """A word with a dot for each run of vowels, and no doubled letter: "hanna" is "h.n."."""
    word = word.translate(_SAME_CONSONANTS)
    word = re.sub("[aeiouyw]+", ".", word)
    return re.sub(r"(.)\1", r"\1", word)
