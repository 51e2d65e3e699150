"""Set phrases, and numbers of more than one word."""

from deskbell.understanding.when.grammar import Result, Spot, Stage
from deskbell.understanding.when.meanings import Evidence, Meaning, Wish, Word
from deskbell.understanding.when.words import LEXICON, part

STAGE = Stage()


def _words(words: str) -> tuple[Word, ...]:
    return tuple(LEXICON[word] for word in words.split())


def _date(month: int, day: int) -> tuple[Word, ...]:
    return Word("MONTH", month), Word("NTH", day)


# Patterns are separated by semicolons.
PHRASES: dict[str, Meaning | tuple[Meaning, ...]] = {
    "tonight": _words("today evening"),
    "christmas|xmas PART": _date(12, 24),
    "christmas|xmas day?": _date(12, 25),
    "boxing day": _date(12, 26),
    "new year PART": _date(12, 31),
    "new year day": _date(1, 1),
    "week - end; week end": Word("weekend"),
    "week day; during|in the week": LEXICON["weekdays"],
    "midweek": (Word("mid", "mid"), LEXICON["week"]),
    "mid -? day": LEXICON["noon"],
    "after work|office|hours; after office|working UNIT; after dinner": part(17, 24),
    "before work|school": part(0, 9),
    "after school": part(15.5, 19),
    "end|close of the? day; close of working|play; eod; last thing": part(16, 19),
    "early in the day; start of the day; bright and early": part(6, 10),
    "late|later in the day": part(14, 20),
    "mid of the day": part(11, 14),
    "during the day; day time; working|office UNIT": part(9, 17),
    "the|my pm": part(12, 18),
    "the am": part(6, 12),
    # Wishes
    """asap; soonest; earliest; a . s . a . p; as soon|early|quickly as possible|poss; as soon as you|u can;
    right|straight away|now; immediately; urgently; next available|free|opening|availability;
    the? earlier the better""": Wish(soonest=True),
    "soon; now": Wish(soonest=True, evidence=Evidence.BARE),
    """anytime; anyday; whenever; any time|day|date|slot; all day; flexible;
    dont mind|care when; doesnt matter when; no preference""": Wish(),
    "whatever you|u have; whatever is|works|suits": Wish(),
    "not|nothing too early": part(10, 24, from_refusal=True),
    "not|nothing too late": part(0, 17, from_refusal=True),
    "easter WEEKDAY?; bank holiday WEEKDAY?; thanksgiving": Wish(sure=False),
    "as late as possible|poss": part(15, 24),
    "too late; is|are|all|thats|theyre a bit|little late": Word("too_late", "too_late"),
    "too early|soon; is|are|all|thats|theyre a bit|little early": Word("too_early", "too_early"),
    # Other ways to say a preposition
    "no|not later than; at the latest by; up to|until": Word("by", "by"),
    "no|not earlier than; starting|start from|on|at; starting; as of|from": Word("starting", "starting"),
    """later than; anything|anytime past; i finish at; finish|leave work|school at; get off work? at;
    off work at""": Word("after", "after"),
    "earlier than; prior to; ahead of": Word("before", "before"),
    "or|and onwards; at the earliest": Word("onwards", "onwards"),
    "or earlier|before; at the? latest": Word("at_latest", "at_latest"),
    "earlier|sooner than that|this|those|these|then": Word("earlier", "earlier"),
    "later than that|this|those|these|then": Word("later", "later"),
    "from now": Word("from_now"),
    "free|available|anything|anytime from; any time from": Word("starting", "starting"),
    # Refusals of what follows, and of what went before
    """cant; cannot; can not; couldnt; dont; do not; never; except; excluding; avoid; neither; unable;
    busy; unavailable; away; instead of; rather|other than; apart|aside from; nothing; out of town; tied
    up; on holiday|vacation; at work|school; im working; i am working; i work; hate; anything|whenever
    but""": Word("not"),
    """doesnt; wont; isnt; arent; wouldnt; does|will|is|are|would not; no|not good; not
    possible|ok|great|ideal; is|are bad|out|impossible|difficult|hard|tricky|awkward""": Word("unfit"),
    "anytime|anyday but; any time|day but": (Wish(), Word("not")),
    # Changes of mind, and fresh suggestions
    """actually; sorry; oops; wait; i mean|meant; scratch that; or rather; make it|that; on NTH
    thought|thoughts; changed my mind""": Word("correction"),
    """how|what about|bout|abt; go with|for; can|could|shall|would you|we|u|i; lets; maybe; perhaps; prefer;
    any chance of|for|at; try; say; why dont we|you|i; why not; not busy|away; im not working; i dont work;
    i have nothing""": Word("suggest"),
    "if not; otherwise; failing that; alternatively; or else; else; nor": Word("or", "or"),
    "i am; name is; this is; call me": Word("im"),
    # Look-alikes
    """good PART; have a good|nice|great|lovely day|weekend|week|PART; see|talk|speak you? later|soon;
    as soon as; for now; dont|wouldnt mind|know|care; doesnt matter; not sure;
    cancel|reschedule it|this|that? later; cant wait; dont|cant you; last PART;
    now ,|what|where|how|who|i|can|could|give|tell|get|it|its|that|thats""": Word("OTHER"),
    "who|he|she is NUM; hes|shes|aged|age NUM": Word("OTHER"),
    "lunch break|UNIT": LEXICON["lunchtime"],
    "is|u there a|an; you|u have|got a|an": Word("suggest"),
    "come|pop|stop|drop|swing|call by": Word("come"),
    "at like; at around|about": Word("at", "at"),
}


def _meaning(meaning: Meaning | tuple[Meaning, ...], patterns: str) -> None:
    STAGE.rule(*patterns.split(";"))(lambda spot, **slots: meaning)


for _patterns, _means in PHRASES.items():
    _meaning(_means, _patterns)


@STAGE.rule("PART .|,")
def greeting(spot: Spot, part: object) -> Result:
    """ "Morning! Can I book?"."""
    return Word(".") if spot.before == "." and spot.context.expecting in ("open", "booked") else None


@STAGE.rule("mid -? PART")
def midnight(spot: Spot, part: object) -> Result:
    return LEXICON["midnight"] if spot.words.lower().endswith("night") else None


@STAGE.rule("tens:NUM -? NUM", "tens:NUM -? NTH")
def compound_number(spot: Spot, tens: int, num: int = 0, nth: int = 0) -> Result:
    if tens >= 20 and tens % 10 == 0 and 0 < num + nth < 10 and spot.words[0].isalpha():
        return Word("NTH" if nth else "NUM", tens + num + nth)
    return None


@STAGE.rule("the? nth:NTH|last|latter half of|in")
def which_half(spot: Spot, nth: int | str) -> Result:
    return Word("HALF", 1 if nth == 1 else 2)


@STAGE.rule("or|and side:after|later")
def or_later(spot: Spot, side: str) -> Result:
    """In "before 10 or after 4", it begins another limit."""
    begins = spot.after in ("NUM", "HHMM", "DOTTED", "PART", "CLOCK", "WEEKDAY", "than")
    return None if begins else Word("onwards", "onwards")


@STAGE.rule("NTH what:thing|available|free|opening")
def first_of_all(spot: Spot, nth: int, what: str) -> Result:
    if nth != 1 or spot.before == "MONTH" or not spot.words[0].isalpha():
        return None
    return part(6, 10) if what == "thing" else Wish(soonest=True)
