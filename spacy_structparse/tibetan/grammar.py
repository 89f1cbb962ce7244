"""The closed classes of Tibetan, and what they say of the clause that they end."""

from enum import IntEnum
from functools import lru_cache

from .script import normalise


def _words(text: str) -> frozenset[str]:
    return frozenset(text.split())


CASE_MARKERS = _words("ཀྱི གི གྱི ཡི ཀྱིས གིས གྱིས ཡིས ལ ལས ནས ན དུ ཏུ སུ རུ དང པར བར པས བས")
CONNECTIVES = _words("ནི ཏེ སྟེ དེ ཞིང ཅིང ཤིང ཀྱང ཡང མོད ཙང ཀྱིན གིན གྱིན རྒྱུར")
RELATOR_NOUNS = _words("""
    རྗེས སྐབས དུས ཚེ ཕྱིར ཆེད སླད སྟབས གཤིས རྐྱེན འོག ཐོག སྟེང ནང ཁྲོད ལྟར བཞིན མཐར རིང གོང སྔོན
    ཁར མུར ཐད མཉམ ཚུན ཕྱིན་ཆད ཚུན་ཆད
""")
# Verbs that are connectives in these phrases.
LINKING_PHRASES = _words("""
    མ་ཟད མི་ཚད མ་ཚད མ་གཏོགས ནས་བཟུང ལ་བརྟེན པར་བརྟེན བར་བརྟེན དེར་བརྟེན ཡིན་རུང ཡོད་རུང མེད་རུང
    མིན་རུང བྱས་རུང བྱུང་རུང འདུག་རུང བཤད་དོན གསུངས་དོན བརྗོད་དོན པ་བརྒྱུད མ་ཐག མ་ཁད ཕར་ཞོག
    བ་བརྒྱུད པ་ཕུད བ་ཕུད
""")
NOMINALISERS = _words("པ བ རྣམས སོགས ཚོ མཁན")
MODERN_AUXILIARIES = _words("རེད འདུག སོང ཤག")
AUXILIARIES = MODERN_AUXILIARIES | _words("ཡིན ཡོད མིན མེད བྱུང མཆིས གདའ")
MODALS = _words("དགོས ཐུབ ཆོག ཤོག")
VERBS_OF_SAYING = _words("ཟེར བཤད བརྗོད སྙམ གསུངས སྨྲས དྲིས")
# Nouns and names that only end as those do.
LOOKALIKES = _words("""
    བུད་མེད འཇིགས་མེད འགྱུར་མེད འཆི་མེད ཐོགས་མེད དོན་ཡོད འོད་ཟེར ཚགས་ཤོག ཚིག་ཤོག གྲྭ་ཤག ཉལ་ཤག གསུང་བཤད
    གཏམ་བཤད འགྲེལ་བཤད གསལ་བཤད ལེགས་བཤད རྣམ་བཤད བསྟོད་བརྗོད ཆེད་བརྗོད རྟོགས་བརྗོད འགྲོ་སོང
""")
IMPERATIVES = _words("བྱོས ལྟོས ཉོན སྒུགས སྒོམས ཐོངས གནོངས")  # Those that end no noun.
SECOND_PERSON = _words("ཁྱེད ཁྱོད ཁྱེ")
# These repeat the last letter of the syllable before. ཏ follows a letter that once had a ད.
FINAL_PARTICLES = _words("གོ ངོ དོ ནོ བོ མོ རོ ལོ སོ ཏོ")
QUESTION_PARTICLES = _words("གམ ངམ དམ ནམ བམ མམ རམ ལམ སམ ཏམ གས ངས")

# Each particle in SOAS's canonical form, then its other forms.
_PARTICLES = """
    གྱི ཀྱི གི ཡི འི, གྱིས ཀྱིས གིས ཡིས ས འིས, དུ ཏུ སུ རུ ར, པས བས, ཏེ སྟེ དེ, ཅིང ཞིང ཤིང,
    གྱིན ཀྱིན གིན, འང ཀྱང ཡང, ཅིག ཞིག ཤིག, འོ གོ ངོ དོ ནོ བོ མོ རོ ལོ སོ ཏོ,
    འམ གམ ངམ དམ ནམ བམ མམ རམ ལམ སམ ཏམ
"""
CANONICAL = {form: row.split()[0] for row in _PARTICLES.split(",") for form in row.split()}


class Ending(IntEnum):
    OPEN = 0  # A noun, a verb or the like: only its word can tell.
    LINKING = 1
    NOMINAL = 2
    FINAL = 3
    REASON_OR_QUESTION = 4  # ཡིན་པས is "because it is", or "are you?".


@lru_cache(maxsize=100_000)
def read_ending(before: str, last: str) -> Ending:
    """From the last two syllables of a clause."""
    before, last = normalise(before), normalise(last)
    if f"{before}་{last}" in LOOKALIKES:
        return Ending.OPEN
    if last in ("པས", "བས") and before in AUXILIARIES:
        return Ending.FINAL if before == "རེད" else Ending.REASON_OR_QUESTION
    if last == "གྱིས" and before.endswith(tuple("གདབསང")):  # No case marker here, but "do!".
        return Ending.FINAL
    if last in ("དང", "ཅིག", "ཤིག", "ཞིག") and before in IMPERATIVES:
        return Ending.FINAL
    if last == "ཤིང" and not before.endswith("ས"):  # "Tree".
        return Ending.OPEN
    if (
        last in _LINKING
        or f"{before}་{last}" in _LINKING
        or (len(last) > 2 and last.endswith(("འི", "འང", "འམ")))
    ):
        return Ending.LINKING
    if last in NOMINALISERS:
        return Ending.FINAL if before == "རེད" else Ending.NOMINAL
    repeats = before.endswith(tuple("ནརལ") if last.startswith("ཏ") else last[:1])
    is_final = (
        last in _FINAL
        or last.endswith("འོ")
        or (last in FINAL_PARTICLES and repeats)
        or (last in QUESTION_PARTICLES and repeats and before in _FINAL)
    )
    return Ending.FINAL if is_final else Ending.OPEN


_LINKING = CASE_MARKERS | CONNECTIVES | RELATOR_NOUNS | LINKING_PHRASES
_FINAL = AUXILIARIES | MODALS | VERBS_OF_SAYING
