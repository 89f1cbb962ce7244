"""English for making up examples. The lists are model-written."""

import random
import re
from collections.abc import Container, Sequence


def _words(text: str) -> list[str]:
    return text.split()


def _phrases(text: str) -> list[str]:
    return [" ".join(item.split()) for item in text.split("|")]


OPENERS = _phrases("""
    hey|hi|hello|hey there|hi there|good morning|good evening|yo|okay|ok|so|well|um|uh|alright|
    right|please|excuse me|sorry|hey assistant|listen|oh|hmm|actually|could you|can you|
    would you please|can you please|I'd like you to|kindly|just|quick one|hey buddy|good afternoon|
    morning|dear assistant|hello again|hey you|ahem|pardon me|one more thing|hullo|heya|ahoy|aloha|
    hola|bonjour|g'day|good day|evening|salutations|sup|what's up|oi|psst|hey friend|hi pal|
    hello computer|hey robot|ok machine|hi again|hey mate|hello my dear|welcome|erm|er|ah|look|say|
    anyway|by the way|real quick|quickly|great|cool|nice|yes|yeah|yep|sure|be a dear and|
    do me a favour and|go ahead and|if you don't mind|sorry to bother you|I was wondering
""")
CLOSERS = _phrases("""
    please|thanks|thank you|thanks a lot|thank you very much|many thanks|cheers|for me|
    for me please|please and thank you|if you can|if you don't mind|if you would|pls|thx|would you|
    will you|okay|that would be great|much appreciated|thanks so much|thanks!|bye|thanks mate|
    thanks in advance|thanks again|thank you kindly|I appreciate it|my friend|good night|
    thanks a bunch|thanks a ton|thanks heaps|ty|tysm|thnx|thanx|plz|merci|gracias|danke|grazie|
    you're the best|you rock|I owe you one|most grateful|with thanks|appreciate that|bless you|
    goodbye|see you|ciao|take care|regards|kind regards|buddy|pal|dude|sir|dear|love|alright|yeah|
    that's all|that is it|lovely|great|awesome|perfect|no rush|if possible|eh
""")
LINKS = _phrases(
    "and|and|and|and then|, and|and also|then|, then|. Also|, and after that|but|plus|."
)
ARTICLES = ("the", "a", "an", "my", "some")
NOUNS = _words("""
    accountant acid airline algebra allergy alligator anchor ant apartment army asteroid attic
    avalanche bacteria badge ballot bandage bank barber baseball basement battery beard bee
    bicycle bill blanket blood bone boss brain brake bread brick bridge budget butter cactus
    camel cancer candidate canoe carpet castle cat cell cement charity chemical chess chimney
    church climate cloth college comet company computer concrete congress contract copper cotton
    court cow crime crop crystal currency dentist desert diamond diet dinosaur disease divorce
    doctor dog dollar drain drug eagle earthquake economy election elephant empire engine
    equation essay exam factory farm fence fever finger fish flag flower football forest fossil
    fraction fuel furniture galaxy garden gene glacier glue gold golf government governor grammar
    grass gravity gym hair hammer headache helmet hockey homework horse hospital husband insect
    insurance interest internet investment iron island jacket jury kidney knee knife ladder
    language laptop laundry law lawn lawyer leather lion loan lung magnet mammal marathon market
    marriage mattress mayor medicine metal molecule monkey moon mortgage mosquito motorcycle
    muscle museum nail neighbour nurse ocean oil oxygen paint passport password pension phone
    physics pipe planet plastic poem police president printer prison professor protein puppy
    pyramid rabbit rash recipe religion rent resume rocket roof rope rug salary satellite scarf
    senator shark sheep shirt shoe skin snake soap soccer sofa software soil soldier spider stain
    steel stock stomach submarine surgery sweater tattoo tax teacher team telescope tennis tent
    tiger tire toilet tooth tornado tractor treaty tree triangle truck tuition umbrella
    university vaccine verb virus vitamin volcano wallet war wedding whale wheel wife wire wood
    wool yoga
""")
VERBS = _words("""
    adopt bake borrow braid build bury calculate carve catch chew clean climb collect compare
    convert cook cure defend design destroy dig discover donate draw dye earn elect explain feed
    fix fold freeze grow heal hire hunt inflate inherit install invent invest juggle kick knit
    lend lift measure melt mend multiply paint plant polish predict prevent print pronounce prove
    recycle repair replace rescue ride scrub sell sew sharpen shave solve spell steal stretch
    study sue teach throw tie train translate treat trim unclog upgrade wash wear weigh weld win
    wrap
""")
ADJECTIVES = _words("""
    ancient broken cheap cheapest dangerous dirty empty expensive famous fastest foreign frozen
    healthy heavy illegal large leaking newest oldest organic other poisonous popular private
    purple quiet rare rusty safest second slow smallest spare strongest tiny unused usual wet
    wooden worst
""")
_NAMES = _phrases("""
    Einstein|Napoleon|Lincoln|Cleopatra|Darwin|Gandhi|Marie Curie|Serena Williams|Messi|Newton|
    Churchill|Pele|Michael Jordan|Aristotle|Columbus|Tesla|Mandela|Usain Bolt|the Pope|the Queen
""")
_PLACES = _phrases("""
    Brazil|Kenya|Japan|Canada|Egypt|Peru|Norway|India|Australia|Mars|Antarctica|Europe|Texas|Rome|
    the Sahara|the Pacific|Everest|China|Mexico|the world|this country|my town
""")
_GROUPS = _phrases("""
    the Lakers|the Yankees|Arsenal|the Celtics|Real Madrid|the Packers|Google|Microsoft|Nike|NASA|
    Samsung|Toyota|the Senate|the Romans|the Vikings|the Democrats|the Olympics|the World Cup
""")
_CHATTER = _phrases("""
    how do I {v} a {n}|how can I {v} my {n}|how do you {v} {n}s|{v} the {n}|{v} my {n}|
    what is the {n} of a {n}|what is a {n}|what are {n}s made of|what does a {n} {v}|
    why do {n}s {v}|how many {n}s are in a {n}|how much does a {a} {n} cost|
    how much {n} is in the {n}|who {v}s the {n}|how long does it take to {v} a {n}|
    who was the {a} {n}|when did the {n} start|is my {n} {a}|where can I {v} a {a} {n}|
    which {n} is the most {a}|are {n}s {a}|can {n}s {v} a {n}|my {n} is {a}|
    what is the best way to {v} {n}|tell me about the {a} {n}|tell me how to {v} the {n}|
    I need to {v} my {a} {n}|I want to know why the {n} is {a}|should I {v} my {n} or my {n}|
    is it safe to {v} a {n}|what kind of {n} do I need for my {n}|help me {v} this {n}|
    give me some advice on {n}s|find out what the {n} did with the {n}|show me how {n}s work|
    I think the {n} has a {a} {n}|what happened to the {n} last year|does the {n} have {d} {n}s|
    what is {d} times {d}|what is the difference between {n} and {n}|{n}|{a} {n}|{n} {n} {v}|
    look up the {n} for my {n}|will the {n} {v} my {n}|what time does the {n} {v} the {n}|
    get me a {a} {n}|put the {n} on my {n}|how is the {n} doing|I have a question about my {n}|
    find me a {n} who can {v} {n}s|search for {a} {n}s|show me the {a} {n}s|
    what {n}s are there in the {n}|can you {v} a {n} for me|let me know if the {n} is {a}|
    how often should I {v} the {n}|what will the {n} be worth in {d} years|
    is there a {n} near the {n}|who has the most {n}s|give me a list of {a} {n}s|
    what's the {a} {n} in the world|how big is the {a} {n}|why is my {n} not working|
    do I need a {n} to {v} a {n}|what do you think about {n}s|check my {n} for {n}s|
    set up a {n} with the {n}|when is the next {n} {n}|send the {n} to my {n}|how old is {w}|
    when was {w} born|what did {w} {v}|how tall was {w}|who is {w} married to|
    how many awards did {w} win|give me facts about {w}|what is {w} famous for|
    where did {w} grow up|how many people live in {p}|what is the {a} {n} in {p}|
    who is the leader of {p}|how big is {p}|what language is spoken in {p}|
    what is going on with the {n} in {p}|is {n} legal in {p}|how far is {p} from {p}|
    tell me the history of {p}|how many {n}s does {p} have|did {g} win|who beat {g}|
    what was the score of the game with {g}|who runs {g}|when do {g} start again|
    how much is {g} worth|what is the latest on {g}|show me stats for {g}|
    what year was the {n} invented|what year did {g} begin|how long does a {n} last|
    what are the latest {n} trends|what is the price of {n} right now|where can I buy a {n}|
    do people like {n}s more than {n}s|what is the average {n} for a {n}|define {n}|
    what are the symptoms of {n}|is {n} good for my {n}|name the {a} {n}|list the {d} {a} {n}s|
    I want to {v} a {n}|I would like to learn to {v}|I lost my {n}|please {v} my {n} now|
    what should I do about my {a} {n}|explain how a {n} can {v}|are there any {a} {n}s this year
""")
_TIMES = _phrases("""
    tomorrow|tonight|next week|on Friday|on Sunday morning|at {d} pm|at noon|in an hour|
    in {d} minutes|for {d} minutes|until midnight|every day|at weekends|after dinner|
    before breakfast|later|yesterday|last year|by Monday|every {d} hours|twice|{d} times
""")
_MODIFIERS = _phrases("""
    if it rains|if nobody is home|if it is {a}|if the {n} is {a}|unless it is {a}|unless I say so|
    when I get home|when the {n} arrives|only if it is free|as soon as I leave|while I am away|
    after I {v} the {n}|except the {n}|except on Mondays|but not the {a} one|but not today|
    apart from the {n}|other than the {n}|without the {n}|without any {n}s|instead of the {n}|
    for under {d} dollars|with the {a} {n}|near the {n}|for my {n}|and {v} the {n}|
    and tell my {n}|as slowly as possible|no wait, cancel that
""")
_AUXILIARIES = {"is", "are", "was", "were", "do", "does", "did", "will", "would", "should", "can"}
_WISHES = {"want", "need", "like", "wish", "have"}
_OTHER_FUNCTION_WORDS = _words("""
    i me you it we us this that these those what which who where when why how of in on at to for
    from with by about and or not there be have has please your our
""")
_FUNCTION_WORDS = {*ARTICLES, *_AUXILIARIES, *_OTHER_FUNCTION_WORDS}
_UNITS = _words("""
    zero one two three four five six seven eight nine ten eleven twelve thirteen fourteen fifteen
    sixteen seventeen eighteen nineteen
""")
_TENS = _words("""
    twenty thirty forty fifty sixty seventy eighty ninety
""")
ORDINAL = re.compile(r"(?:first|second|third|\dst|\dnd|\drd|th)$", re.IGNORECASE)


def is_function_word(word: str) -> bool:
    return word.lower() in _FUNCTION_WORDS


def spell_number(number: int, hyphen: str = "-") -> str:
    """One from 0 to 99 in words."""
    if number < len(_UNITS):
        return _UNITS[number]
    tens, units = divmod(number, 10)
    return _TENS[tens - 2] + (hyphen + _UNITS[units] if units else "")


def random_number() -> str:
    number = random.randint(2, random.choice([12, 99]))
    return str(number) if random.random() < 0.3 else spell_number(number, random.choice(" -"))


def unseen_word(words: Sequence[str], seen: Container[str]) -> str:
    """One of the words, and if a few draws allow, one that the domain does not have."""
    drawn = random.choices(words, k=5)
    return next((word for word in drawn if word not in seen and f"{word}s" not in seen), drawn[0])


def chatter(seen: Container[str]) -> str:
    """A question or request on some random subject."""
    return _fill(random.choice(_CHATTER), seen)


def modifier() -> tuple[str, bool]:
    """A time, condition, exception or the like, and whether it is a time."""
    is_time = random.random() < 0.35
    return _fill(random.choice(_TIMES if is_time else _MODIFIERS), ()), is_time


def negation(words: Sequence[str], value_starts: Sequence[int]) -> tuple[int, str]:
    """Where to put what, to negate an utterance or one of its values."""
    ways = [(0, random.choice(["don't", "don't", "do not", "never", "dont", "please don't"]))] * 2
    for n, word in enumerate(words[:6]):
        if word in _AUXILIARIES:
            ways.append((n + 1 + (words[n + 1 : n + 2] in (["you"], ["i"], ["it"])), "not"))
        elif word in _WISHES:
            ways += [(n, random.choice(["don't", "do not", "no longer"]))] * 2
    if value_starts:
        ways.append((random.choice(value_starts), random.choice(["not", "no", "anything but"])))
    ways.append((random.randrange(len(words)), random.choice(["not", "don't"])))
    return random.choice(ways)


def _fill(frame: str, seen: Container[str]) -> str:
    lists = {"n": NOUNS, "v": VERBS, "a": ADJECTIVES, "w": _NAMES, "p": _PLACES, "g": _GROUPS}
    return re.sub(
        r"\{(\w)\}",
        lambda gap: unseen_word(lists[gap[1]], seen) if gap[1] in lists else random_number(),
        frame,
    )
