"""Rules for set phrases, and for numbers of more than one word."""

from deskbell.understanding.dates.grammar import GrammarStage, RuleMatch, RuleResult
from deskbell.understanding.dates.meanings import Evidence, Meaning, TimePreference, WordMeaning
from deskbell.understanding.dates.tokens import LEXICON, part_of_day

PHRASE_RULES = GrammarStage()


def _word_meanings(words: str) -> tuple[WordMeaning, ...]:
    return tuple(LEXICON[word] for word in words.split())


def _fixed_date(month: int, day: int) -> tuple[WordMeaning, ...]:
    return WordMeaning("MONTH", month), WordMeaning("NTH", day)


# Patterns are separated by semicolons.
PHRASES: dict[str, Meaning | tuple[Meaning, ...]] = {
    "tonight": _word_meanings("today evening"),
    "christmas|xmas PART": _fixed_date(12, 24),
    "christmas|xmas day?": _fixed_date(12, 25),
    "boxing day": _fixed_date(12, 26),
    "new year PART": _fixed_date(12, 31),
    "new year day": _fixed_date(1, 1),
    "week - end; week end": WordMeaning("weekend"),
    "week day; during|in the week": LEXICON["weekdays"],
    "midweek": (WordMeaning("mid", "mid"), LEXICON["week"]),
    "mid -? day": LEXICON["noon"],
    "after work|office|hours; after office|working UNIT; after dinner": part_of_day(17, 24),
    "before work|school": part_of_day(0, 9),
    "after school": part_of_day(15.5, 19),
    "end|close of the? day; close of working|play; eod; last thing": part_of_day(16, 19),
    "early in the day; start of the day; bright and early": part_of_day(6, 10),
    "late|later in the day": part_of_day(14, 20),
    "mid of the day": part_of_day(11, 14),
    "during the day; day time; working|office UNIT": part_of_day(9, 17),
    "the|my pm": part_of_day(12, 18),
    "the am": part_of_day(6, 12),
    # Wishes
    """asap; soonest; earliest; a . s . a . p; as soon|early|quickly as possible|poss; as soon as you|u can;
    right|straight away|now; immediately; urgently; next available|free|opening|availability;
    the? earlier the better""": TimePreference(soonest=True),
    "soon; now": TimePreference(soonest=True, evidence=Evidence.BARE),
    """anytime; anyday; whenever; any time|day|date|slot; all day; flexible;
    dont mind|care when; doesnt matter when; no preference""": TimePreference(),
    "whatever you|u have; whatever is|works|suits": TimePreference(),
    "not|nothing too early": part_of_day(10, 24, from_refusal=True),
    "not|nothing too late": part_of_day(0, 17, from_refusal=True),
    "easter WEEKDAY?; bank holiday WEEKDAY?; thanksgiving": TimePreference(sure=False),
    "as late as possible|poss": part_of_day(15, 24),
    "too late; is|are|all|thats|theyre a bit|little late": WordMeaning("too_late", "too_late"),
    "too early|soon; is|are|all|thats|theyre a bit|little early": WordMeaning("too_early", "too_early"),
    # Other ways to say a preposition
    "no|not later than; at the latest by; up to|until": WordMeaning("by", "by"),
    "no|not earlier than; starting|start from|on|at; starting; as of|from": WordMeaning(
        "starting", "starting"
    ),
    """later than; anything|anytime past; i finish at; finish|leave work|school at; get off work? at;
    off work at""": WordMeaning("after", "after"),
    "earlier than; prior to; ahead of": WordMeaning("before", "before"),
    "or|and onwards; at the earliest": WordMeaning("onwards", "onwards"),
    "or earlier|before; at the? latest": WordMeaning("at_latest", "at_latest"),
    "earlier|sooner than that|this|those|these|then": WordMeaning("earlier", "earlier"),
    "later than that|this|those|these|then": WordMeaning("later", "later"),
    "from now": WordMeaning("from_now"),
    "free|available|anything|anytime from; any time from": WordMeaning("starting", "starting"),
    # Refusals of what follows, and of what went before
    """cant; cannot; can not; couldnt; dont; do not; never; except; excluding; avoid; neither; unable;
    busy; unavailable; away; instead of; rather|other than; apart|aside from; nothing; out of town; tied
    up; on holiday|vacation; at work|school; im working; i am working; i work; hate; anything|whenever
    but""": WordMeaning("not"),
    """doesnt; wont; isnt; arent; wouldnt; does|will|is|are|would not; no|not good; not
    possible|ok|great|ideal; is|are bad|out|impossible|difficult|hard|tricky|awkward""": WordMeaning("unfit"),
    "anytime|anyday but; any time|day but": (TimePreference(), WordMeaning("not")),
    # Changes of mind, and fresh suggestions
    """actually; sorry; oops; wait; i mean|meant; scratch that; or rather; make it|that; on NTH
    thought|thoughts; changed my mind""": WordMeaning("correction"),
    """how|what about|bout|abt; go with|for; can|could|shall|would you|we|u|i; lets; maybe; perhaps; prefer;
    any chance of|for|at; try; say; why dont we|you|i; why not; not busy|away; im not working; i dont work;
    i have nothing""": WordMeaning("suggest"),
    "if not; otherwise; failing that; alternatively; or else; else; nor": WordMeaning("or", "or"),
    "i am; name is; this is; call me": WordMeaning("im"),
    # Look-alikes
    """good PART; have a good|nice|great|lovely day|weekend|week|PART; see|talk|speak you? later|soon;
    as soon as; for now; dont|wouldnt mind|know|care; doesnt matter; not sure;
    cancel|reschedule it|this|that? later; cant wait; dont|cant you; last PART;
    now ,|what|where|how|who|i|can|could|give|tell|get|it|its|that|thats""": WordMeaning("OTHER"),
    "who|he|she is NUM; hes|shes|aged|age NUM": WordMeaning("OTHER"),
    "lunch break|UNIT": LEXICON["lunchtime"],
    "is|u there a|an; you|u have|got a|an": WordMeaning("suggest"),
    "come|pop|stop|drop|swing|call by": WordMeaning("come"),
    "at like; at around|about": WordMeaning("at", "at"),
}


def _register_phrase(meaning: Meaning | tuple[Meaning, ...], patterns: str) -> None:
    PHRASE_RULES.rule(*patterns.split(";"))(lambda match, **slots: meaning)


for _patterns, _means in PHRASES.items():
    _register_phrase(_means, _patterns)


@PHRASE_RULES.rule("PART .|,")
def greeting(match: RuleMatch, part: object) -> RuleResult:
    """Ignores a part of the day that is a greeting: "Morning! Can I book?"."""
    return WordMeaning(".") if match.before == "." and match.context.expecting in ("open", "booked") else None


@PHRASE_RULES.rule("mid -? PART")
def midnight(match: RuleMatch, part: object) -> RuleResult:
    return LEXICON["midnight"] if match.words.lower().endswith("night") else None


@PHRASE_RULES.rule("tens:NUM -? NUM", "tens:NUM -? NTH")
def compound_number(match: RuleMatch, tens: int, num: int = 0, nth: int = 0) -> RuleResult:
    if tens >= 20 and tens % 10 == 0 and 0 < num + nth < 10 and match.words[0].isalpha():
        return WordMeaning("NTH" if nth else "NUM", tens + num + nth)
    return None


@PHRASE_RULES.rule("the? nth:NTH|last|latter half of|in")
def which_half(match: RuleMatch, nth: int | str) -> RuleResult:
    return WordMeaning("HALF", 1 if nth == 1 else 2)


@PHRASE_RULES.rule("or|and side:after|later")
def or_later(match: RuleMatch, side: str) -> RuleResult:
    """Reads "or later" as an open end, unless it begins another limit: "before 10 or after 4"."""
    begins = match.after in ("NUM", "HHMM", "DOTTED", "PART", "CLOCK", "WEEKDAY", "than")
    return None if begins else WordMeaning("onwards", "onwards")


@PHRASE_RULES.rule("NTH what:thing|available|free|opening")
def first_thing_or_available(match: RuleMatch, nth: int, what: str) -> RuleResult:
    if nth != 1 or match.before == "MONTH" or not match.words[0].isalpha():
        return None
    return part_of_day(6, 10) if what == "thing" else TimePreference(soonest=True)
