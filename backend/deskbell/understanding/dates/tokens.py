"""The lexicon of date and time words, and the tokenizer."""

import re
from functools import lru_cache

from deskbell.understanding.dates.meanings import (
    HOUR,
    NOON,
    DateToken,
    DaysMeaning,
    Duration,
    Evidence,
    TimesMeaning,
    WordMeaning,
    at_times,
)
from deskbell.understanding.vocabulary import (
    KNOWN_WORDS,
    NOT_TYPOS,
    closest_word,
    fix_swapped_letters,
    is_known_word,
    word_set,
)

TENS = {"twenty": 20, "thirty": 30, "forty": 40, "fourty": 40, "fifty": 50, "sixty": 60, "ninety": 90}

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

TYPO_TOLERANT_WORDS = (
    "monday", "tuesday", "wednesday", "thursday", "friday", "saturday", "sunday", "weekend", "tomorrow",
    "january", "february", "september", "october", "november", "december",
    "morning", "afternoon", "evening", "tonight",
)  # fmt: skip
"""These are still read with one typo."""

AMBIGUOUS_WORDS = word_set("sat sun wed mon jan mar march april may jun june august dec tomo")
"""Names and everyday words as well as days and months."""

MONTH_FIRST_REGIONS = frozenset({"US", "CA", "PH", "PR", "GU", "AS", "VI", "MP", "FM", "MH"})
"""Where 3/4 is in March, when written in English."""

# Every repeat is bounded or consumes what it scans, which keeps the whole pass linear.
_TOKEN = re.compile(
    r"""[^\S\n]*+(?:
      (?P<link>(?<![\w.+-])[\w.+-]{1,64}+@[^\W\d]\S*|(?:https?://|www\.)\S*)
    | (?P<half_day>[ap]\ ?\.\ ?m\b|(?<=\d)[ap]\b|(?<=\d\.)[ap]m\b)
    | (?P<asking>nothing\b(?=[^.,!?]{0,40}+\?))
    | (?P<word>o\W{0,2}clock|b4\b|2(?:day|nite|morr?ow?)\b|[^\W\d_]++(?:['’][^\W\d_]++)?)
    | (?P<DATE>(?:\d{4}(?P<iso>[-/.])\d\d?(?P=iso)\d\d?(?:T(?=\d))?+
        | \d\d?(?P<mark>[-/.])\d\d?(?P=mark)(?:\d{4}|\d\d)(?!\d))(?!(?<=\d)\d|[-/.]\d))
    | (?P<phone>(?=[+(]|\d{3}|\d-\d{3}|(?:\d\d?[ .-]){4}\d)(?!\d\d[03]0-\d\d[03]0\b)
        [+(]{0,2}(?:\d[ ().-]{0,2}){6,18}\d(?![\d:]|\ ?[ap]m))
    | (?P<amount>[$£€#]\ ?\d[\d.,]*+(?<=\d)|24/7\b|\d{5,}+
        | \d{1,4}(?:[.,]\d{1,3})?\ ?(?:[%$£€°]|(?:dollars?|bucks|pounds?|quid|euros?|usd|gbp|eur)\b))
    | (?P<HHMM>\d\d?(?:[h;]|\ ?:\ ?)\d\d(?::\d\d)?(?!\d))
    | (?P<DOTTED>\d\d?\.\d\d?(?!\d))
    | (?P<SLASHED>\d\d?/\d\d?(?!\d|\ ?[ap]m))
    | (?P<NTH>\d\d?(?:st|\ ?nd|\ ?rd|\ ?th)\b)
    | (?P<DIGITS>\d{3,4})
    | (?P<NUM>\d\d?)
    | (?P<sign>[\s\S])
    | \Z)""",
    re.VERBOSE | re.IGNORECASE,
)
_NUMBER = re.compile(r"\d+")
_MAX_WORD_LENGTH = 20


def _numbered_words(kind: str, first: int, entries: str) -> dict[str, WordMeaning]:
    """Numbers the comma-separated entries. Each lists its spellings."""
    rows = enumerate(entries.split(","), first)
    return {word: WordMeaning(kind, number) for number, spellings in rows for word in spellings.split()}


def part_of_day(
    start: float, end: float, evidence: Evidence = Evidence.PLAIN, *, from_refusal: bool = False
) -> WordMeaning:
    hours = ((int(start * HOUR), int(end * HOUR)),)
    return WordMeaning("PART", TimesMeaning(hours, "PART", evidence, from_refusal=from_refusal))


WEEKDAYS = _numbered_words(
    "WEEKDAY",
    0,
    """monday mon mondy munday, tuesday tue tues teus tusday, wednesday wed weds wensday wendsday wednsday,
    thursday thu thur thurs thrus thurday, friday fri fridy, saturday sat satday, sunday sun sundy""",
)
MONTHS = _numbered_words(
    "MONTH",
    1,
    """january jan, february feb febuary, march mar, april apr, may, june jun, july jul, august aug,
    september sep sept, october oct, november nov, december dec""",
)
NUMBERS = _numbered_words(
    "NUM",
    1,
    """one, two, three, four, five, six, seven, eight, nine, ten, eleven, twelve, thirteen, fourteen, fifteen,
    sixteen, seventeen, eighteen, nineteen""",
)
ORDINALS = _numbered_words(
    "NTH",
    1,
    """first, second, third, fourth, fifth, sixth, seventh, eighth, ninth nineth, tenth, eleventh,
    twelfth twelth, thirteenth, fourteenth, fifteenth, sixteenth, seventeenth, eighteenth, nineteenth,
    twentieth""",
)

_MEANINGS = {
    "thirtieth": WordMeaning("NTH", 30),
    "today 2day tdy": WordMeaning("TODAY", 0),
    "tomorrow tmrw tmr tmw tmrow tomoz tomo tomoro": WordMeaning("TODAY", 1),
    "tomorow tommorow tommorrow tomm 2moro 2morrow": WordMeaning("TODAY", 1),
    "yesterday": WordMeaning("TODAY", -1),
    "tonight tonite 2nite": WordMeaning("tonight"),
    "weekend wknd wkend": WordMeaning("weekend"),
    "weekends": WordMeaning("DAYS", DaysMeaning(weekdays=(5, 6))),
    "weekday weekdays weeknight weeknights": WordMeaning("DAYS", DaysMeaning(weekdays=(0, 1, 2, 3, 4))),
    "morning mornings morn mornin forenoon": part_of_day(6, 12),
    "afternoon afternoons arvo aft": part_of_day(12, 17),
    "evening evenings": part_of_day(17, 22),
    "eve": part_of_day(17, 22, Evidence.BARE),
    "night nights nite nighttime": part_of_day(18, 24, Evidence.BARE),
    "daytime": part_of_day(9, 17),
    "lunchtime lunchtimes": part_of_day(12, 14),
    "lunch": part_of_day(12, 14, Evidence.BARE),
    "teatime": part_of_day(16, 18),
    "dinnertime": part_of_day(18, 20),
    "dinner supper": part_of_day(18, 20, Evidence.BARE),
    "noon midday noonish": WordMeaning("CLOCK", at_times(NOON)),
    "midnight": WordMeaning("CLOCK", at_times(0)),
    "am": WordMeaning("am", 0),
    "pm": WordMeaning("pm", NOON),
    "minute minutes min mins": WordMeaning("UNIT", Duration(1, "minute")),
    "hour hours hr hrs h": WordMeaning("UNIT", Duration(HOUR, "minute")),
    "day days": WordMeaning("day", Duration(1, "day")),
    "week weeks wk wks": WordMeaning("week", Duration(1, "week")),
    "fortnight fortnights": WordMeaning("UNIT", Duration(2, "week")),
    "month months": WordMeaning("month", Duration(1, "month")),
    "year years yr yrs": WordMeaning("year", Duration(12, "month")),
    "couple": WordMeaning("FEW", 2),
    "few": WordMeaning("FEW", 3),
    "several": WordMeaning("FEW", 4),
}

LEXICON: dict[str, WordMeaning] = {
    **WEEKDAYS,
    **MONTHS,
    **NUMBERS,
    **ORDINALS,
    **{word: WordMeaning("NUM", number) for word, number in TENS.items()},
    **{
        f"{word}s": WordMeaning("DAYS", DaysMeaning(weekdays=(weekday.value,)))
        for word, weekday in WEEKDAYS.items()
        if word.endswith("day")
    },
    **{word: meaning for words, meaning in _MEANINGS.items() for word in words.split()},
    **{word: WordMeaning(usual, usual) for usual, words in _SYNONYMS.items() for word in words.split(" ")},
}

COUNTED_NOUNS = word_set(
    """NUM LENGTH UNIT day week month year OTHER people person children men women adult kid child guest of
    option choice time floor street st avenue ave road visit attempt try session birthday anniversary grade
    percent inch inches feet foot mile km tooth teeth am one"""
)
"""A number or ordinal before one of these is counting."""

_DICTIONARY = KNOWN_WORDS | LEXICON.keys()
_TIME_WORDS = [word for word in (*LEXICON, "half", "past", "after", "later") if len(word) > 3]


def tokenize(text: str) -> list[DateToken]:
    """Splits text into tokens, between two added full stops so that each has neighbours."""
    tokens = [DateToken(".", None, 0, 0)]
    for match in _TOKEN.finditer(text):
        if (kind := match.lastgroup) is None:
            break
        written = match[kind]
        value: object = None
        if kind in ("word", "sign", "half_day"):
            word = look_up_word(written[:_MAX_WORD_LENGTH] if kind != "half_day" else f"{written[0]}m")
            kind = word.kind
            value = word.value
        elif kind in ("NUM", "NTH", "DIGITS"):
            value = int(written[:-2] if kind == "NTH" else written)
        elif kind == "asking":  # "Nothing on Friday?" wants Friday.
            kind = "anything"
        elif kind.isupper():
            value = _NUMBER.findall(written)
        else:
            kind = "OTHER"
        end = match.end()
        tokens.append(DateToken(kind, value, end - len(written), end))
    tokens.append(DateToken(".", None, len(text), len(text)))
    return tokens


@lru_cache(maxsize=4096)
def look_up_word(written: str) -> WordMeaning:
    word = written.lower().replace("’", "'")
    if word.startswith("o") and word.endswith("clock"):
        word = "o'clock"
    if known := LEXICON.get(word) or LEXICON.get(word.removesuffix("'s")):
        return known
    if len(word) >= 6 and word not in NOT_TYPOS and (meant := closest_word(word, TYPO_TOLERANT_WORDS)):
        return LEXICON[meant]
    if written.islower() and (meant := fix_swapped_letters(word, _DICTIONARY)):
        return look_up_word(meant)
    word = word.replace("'", "")
    return WordMeaning(word, word)


def resembles_time_word(word: str) -> bool:
    """Whether it may be a typo of a word of the grammar: "haf", "aftwr", "tyes"."""
    if not 3 <= len(word) <= _MAX_WORD_LENGTH or word in LEXICON or word in NOT_TYPOS or is_known_word(word):
        return False
    return closest_word(word, _TIME_WORDS) is not None


def is_day_name(word: str) -> bool:
    """Whether a word can only name a day: "thurs", but not "sun"."""
    return word not in AMBIGUOUS_WORDS and look_up_word(word[:_MAX_WORD_LENGTH]).kind in ("WEEKDAY", "TODAY")
