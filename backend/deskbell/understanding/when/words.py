"""The words that name days, times and amounts."""

from deskbell.understanding.when.meanings import HOUR, NOON, Days, Evidence, Length, Times, Word, at


def _counted(kind: str, first: int, entries: str) -> dict[str, Word]:
    """Numbers the comma-separated entries. Each lists its spellings."""
    rows = enumerate(entries.split(","), first)
    return {word: Word(kind, number) for number, spellings in rows for word in spellings.split()}


def word_set(words: str) -> frozenset[str]:
    return frozenset(words.split())


def part(
    start: float, end: float, evidence: Evidence = Evidence.PLAIN, *, from_refusal: bool = False
) -> Word:
    hours = ((int(start * HOUR), int(end * HOUR)),)
    return Word("PART", Times(hours, "PART", evidence, from_refusal=from_refusal))


WEEKDAYS = _counted(
    "WEEKDAY",
    0,
    """monday mon mondy munday, tuesday tue tues teus tusday, wednesday wed weds wensday wendsday wednsday,
    thursday thu thur thurs thrus thurday, friday fri fridy, saturday sat satday, sunday sun sundy""",
)
MONTHS = _counted(
    "MONTH",
    1,
    """january jan, february feb febuary, march mar, april apr, may, june jun, july jul, august aug,
    september sep sept, october oct, november nov, december dec""",
)
NUMBERS = _counted(
    "NUM",
    1,
    """one, two, three, four, five, six, seven, eight, nine, ten, eleven, twelve, thirteen, fourteen, fifteen,
    sixteen, seventeen, eighteen, nineteen""",
)
ORDINALS = _counted(
    "NTH",
    1,
    """first, second, third, fourth, fifth, sixth, seventh, eighth, ninth nineth, tenth, eleventh,
    twelfth twelth, thirteenth, fourteenth, fifteenth, sixteenth, seventeenth, eighteenth, nineteenth,
    twentieth""",
)
TENS = {"twenty": 20, "thirty": 30, "forty": 40, "fourty": 40, "fifty": 50, "sixty": 60, "ninety": 90}

_MEANINGS = {
    "thirtieth": Word("NTH", 30),
    "today 2day tdy": Word("TODAY", 0),
    "tomorrow tmrw tmr tmw tmrow tomoz tomo tomoro tomorow tommorow tommorrow tomm 2moro 2morrow": Word(
        "TODAY", 1
    ),
    "yesterday": Word("TODAY", -1),
    "tonight tonite 2nite": Word("tonight"),
    "weekend wknd wkend": Word("weekend"),
    "weekends": Word("DAYS", Days(weekdays=(5, 6))),
    "weekday weekdays weeknight weeknights": Word("DAYS", Days(weekdays=(0, 1, 2, 3, 4))),
    "morning mornings morn mornin forenoon": part(6, 12),
    "afternoon afternoons arvo aft": part(12, 17),
    "evening evenings": part(17, 22),
    "eve": part(17, 22, Evidence.BARE),
    "night nights nite nighttime": part(18, 24, Evidence.BARE),
    "daytime": part(9, 17),
    "lunchtime lunchtimes": part(12, 14),
    "lunch": part(12, 14, Evidence.BARE),
    "teatime": part(16, 18),
    "dinnertime": part(18, 20),
    "dinner supper": part(18, 20, Evidence.BARE),
    "noon midday noonish": Word("CLOCK", at(NOON)),
    "midnight": Word("CLOCK", at(0)),
    "am": Word("am", 0),
    "pm": Word("pm", NOON),
    "minute minutes min mins": Word("UNIT", Length(1, "minute")),
    "hour hours hr hrs h": Word("UNIT", Length(HOUR, "minute")),
    "day days": Word("day", Length(1, "day")),
    "week weeks wk wks": Word("week", Length(1, "week")),
    "fortnight fortnights": Word("UNIT", Length(2, "week")),
    "month months": Word("month", Length(1, "month")),
    "year years yr yrs": Word("year", Length(12, "month")),
    "couple": Word("FEW", 2),
    "few": Word("FEW", 3),
    "several": Word("FEW", 4),
}
_SYNONYMS = {
    "a": "an",
    "to": "thru through",
    "until": "till til untill",
    "before": "b4 befor",
    "around": "approx approximately roughly circa ~",
    "at": "@",
    "and": "&",
    "between": "btw btwn",
    "next": "nxt",
    "coming": "upcoming",
    "quarter": "qtr",
    "onwards": "onward",
    "working": "business",
    "start": "beginning",
    "mid": "middle",
    "earlier": "sooner",
    "oclock": "o'clock",
    "-": "– —",
    ".": "! ? ; … \n",
}

LEXICON: dict[str, Word] = {
    **WEEKDAYS,
    **MONTHS,
    **NUMBERS,
    **ORDINALS,
    **{word: Word("NUM", number) for word, number in TENS.items()},
    **{
        f"{word}s": Word("DAYS", Days(weekdays=(weekday.value,)))
        for word, weekday in WEEKDAYS.items()
        if word.endswith("day")
    },
    **{word: meaning for words, meaning in _MEANINGS.items() for word in words.split()},
    **{word: Word(usual, usual) for usual, words in _SYNONYMS.items() for word in words.split(" ")},
}

FORGIVEN = (
    *("monday", "tuesday", "wednesday", "thursday", "friday", "saturday", "sunday", "weekend", "tomorrow"),
    *("january", "february", "september", "october", "november", "december"),
    *("morning", "afternoon", "evening", "tonight"),
)
"""Still read with one slip of the finger."""

ALSO_OTHER_WORDS = frozenset(
    {
        "sat",
        "sun",
        "wed",
        "mon",
        "jan",
        "mar",
        "march",
        "april",
        "may",
        "jun",
        "june",
        "august",
        "dec",
        "tomo",
    }
)
"""Names and everyday words as well as days and months."""

COUNTED = word_set(
    """NUM LENGTH UNIT day week month year OTHER people person children men women adult kid child guest of
    option choice time floor street st avenue ave road visit attempt try session birthday anniversary grade
    percent inch inches feet foot mile km tooth teeth am one"""
)
"""A number or ordinal before one of these is counting."""

MONTH_FIRST_REGIONS = frozenset({"US", "CA", "PH", "PR", "GU", "AS", "VI", "MP", "FM", "MH"})
"""Where 3/4 is in March, when written in English."""
