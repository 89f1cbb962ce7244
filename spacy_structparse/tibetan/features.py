"""What the network and the rules are told of each unit."""

import re
from enum import IntEnum
from zlib import crc32

from .grammar import MODERN_AUXILIARIES, SECOND_PERSON
from .script import AFFIXES, TIBETAN, normalise, takes_affix

WHOLE, STEM, CLASS, LAST_LETTER = 0, 2, 3, 4  # Among a unit's features.
# Stored weights depend on these very classes. grammar.py has finer ones, for a clause's ending.
_PARTICLE_CLASSES = {
    "case": "ཀྱི གི གྱི ཡི ཀྱིས གིས གྱིས ཡིས ལ ལས ནས ན དུ ཏུ སུ རུ པར བར པས བས",
    "linking": "དང ནི ཏེ སྟེ དེ ཞིང ཅིང ཤིང ཀྱང ཡང ཕྱིར མོད ཚེ རྗེས སྐབས དུས ཟད ཙང བརྟེན རུང གོང སྔོན",
    "nominal": "པ བ པོ མ རྣམས སོགས ཅན ཚོ མཁན རྒྱུ",
    "copula": "རེད ཡིན ཡོད འདུག མིན མེད ལགས སོང བྱུང ཡོང མཆིས",
    "final": "གོ ངོ དོ ནོ བོ མོ རོ ལོ སོ ཏོ ཅིག ཤིག ཞིག ཤོག",
    "question": "གམ ངམ དམ ནམ བམ མམ རམ ལམ སམ ཏམ",
    "quoting": "ཞེས ཅེས ཟེར ཞེ",
}
_CLASS_OF = {word: name for name, words in _PARTICLE_CLASSES.items() for word in words.split()}
_ABBREVIATION = re.compile(r"(?i:[a-z]|.*\..*|mrs?|ms|dr|prof|st|jr|sr|vs|no|vol|pp|ed|fig|cf|mt)")
_BARE_END = re.compile("[ཀགཤ][\u0f72\u0f7a-\u0f7d]?$")


class Kind(IntEnum):
    """Flags."""

    FOREIGN = 1
    NUMBER = 2
    ABBREVIATION = 4
    LOWER_CASE = 8
    BARE = 16  # It ends in a letter after which the shad is left out.
    QUOTATIVE = 32
    CONNECTIVE = 64
    CLOSED_CLASS = 128
    MODERN_AUXILIARY = 256
    SECOND_PERSON = 512
    POLITE_REPLY = 1024
    AFFIXED = 2048  # With one that starts with འ, and so is no letter of the stem.


def _has_plain_affix(unit: str) -> bool:
    affix = AFFIXES.search(unit)
    return bool(affix and affix[0].startswith("འ") and takes_affix(unit[: affix.start()]))


def describe(unit: str) -> tuple[int, ...]:
    """A unit's Kind, then the hashes of its features, the first two for the whole of it."""
    if TIBETAN.match(unit):
        unit = normalise(unit)
        group = _CLASS_OF.get(unit, "")
        kind = (
            Kind.BARE * bool(_BARE_END.search(unit))
            | Kind.QUOTATIVE * (group == "quoting")
            | Kind.CONNECTIVE * (group in ("case", "linking") or unit in ("པ", "བ"))
            | Kind.CLOSED_CLASS * (bool(group) or unit in ("པའི", "བའི", "པའོ", "བའོ"))
            | Kind.MODERN_AUXILIARY * (unit in MODERN_AUXILIARIES)
            | Kind.SECOND_PERSON * (unit in SECOND_PERSON)
            | Kind.POLITE_REPLY * (unit == "ལགས")
            | Kind.AFFIXED * _has_plain_affix(unit)
        )
    else:
        is_number = unit[0].isnumeric()
        kind = (
            Kind.FOREIGN
            | Kind.NUMBER * is_number
            | Kind.ABBREVIATION * bool(_ABBREVIATION.fullmatch(unit))
            | Kind.LOWER_CASE * unit[0].islower()
        )
        unit = group = "0" if is_number else "X" if unit[0].isupper() else "x"
    stem = AFFIXES.sub("", unit)
    features = (
        f"w{unit}",
        f"{unit}W{unit}",
        f"s{stem}",
        f"c{group}",
        f"1{unit[-1:]}",
        f"2{unit[-2:]}",
        f"p{unit[:2]}",
    )
    return int(kind), *(crc32(feature.encode()) for feature in features)
