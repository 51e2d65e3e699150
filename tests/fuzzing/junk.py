"""Values that break careless code, and ways to put them into what is otherwise valid."""

import re
from copy import deepcopy

# PostgreSQL takes no NUL, and no key of an index that stays long when compressed.
UNSTORABLE = ["a\0b", "Kim\0", "".join(map(chr, range(0x4E00, 0x5A00)))]
TEXTS = [
    *(
        "",
        " ",
        "\0",
        "a\0b",
        "\ud800",
        "a\r\nb",
        "\u202e",
        "İß",
        "😀",
        "%",
        "\\",
        "'\"<",
        "{x}",
        "{",
        "../..",
        "-",
    ),
    *("x" * 300, *UNSTORABLE, "a b " * 2000, "[" * 2000, "null", "http://["),
]
NUMBERS = [
    *("0", "-1", "1.5", "32768", "2147483648", "9223372036854775808", "9" * 400, "9" * 5000),
    *("1e400", "1e-400", "1e999999999", "nan", "sNaN", "inf", "²", "٣"),
]
DAYS = ["0001-01-01", "9999-12-31", "1969-12-31", "2198-12-31", "2027-02-30", "2027-W01-1"]
MOMENTS = [
    *(
        "0001-01-01T00:00:00+23:59",
        "9999-12-31T23:59:59-23:59",
        "0001-01-01T00:00:00Z",
        "9999-12-31T23:59:00Z",
    ),
    *("2027-03-28T02:30:00", "2027-03-28T02:30:00.5+01:00", "24:00", "23:59:59+01:00"),
    *("0001-01-01 00:00 to 9999-12-31 23:59", "0001-01-01 to 9999-12-31"),
]
WORDS = TEXTS + NUMBERS + DAYS + MOMENTS
SHAPES = [
    None,
    True,
    0,
    -1,
    2**31,
    2**63,
    10**400,
    1e308,
    0.5,
    [],
    {},
    [None],
    [[]],
    {"": None},
    {"\0": "\0"},
]


def word_for(dice, usual=""):
    """Mostly of the same sort as the usual value, which gets further."""
    sorts = {r"\d{4}-\d\d-\d\d": DAYS, r"\d{4}-\d\d-\d\d.+": MOMENTS, r"[\d.]+": NUMBERS}
    alike = next((words for shape, words in sorts.items() if re.fullmatch(shape, str(usual))), UNSTORABLE)
    return dice.choice(dice.choice([alike, alike, WORDS]))


def value_for(dice, schema):
    """Junk that gets past a check of its type, or None if the type has none."""
    schema = schema.get("oneOf", [schema])[0]
    if "enum" in schema:
        return None
    match schema.get("format") or schema.get("type"):
        case "integer":
            return dice.choice([-1, 2**31, 2**63, 10**400])
        case "date":
            return dice.choice(DAYS[:2])
        case "date-time":
            return dice.choice(MOMENTS[:4])
        case "array":
            return [value_for(dice, schema.get("items", {}))]
        case "string":
            return word_for(dice)
    return None


def places_in(value):
    """Each (container, key), at every depth."""
    if isinstance(value, dict | list):
        for key in list(value) if isinstance(value, dict) else range(len(value)):
            yield value, key
            yield from places_in(value[key])


def spoiled(dice, document):
    """A copy with one value replaced, dropped, repeated or renamed."""
    whole = [deepcopy(document)]
    container, key = dice.choice(list(places_in(whole)))
    roll = dice.random()
    if roll < 0.65 or container is whole:
        container[key] = word_for(dice, container[key])
    elif roll < 0.85:
        container[key] = deepcopy(dice.choice(SHAPES))
    elif roll < 0.92:
        del container[key]
    elif isinstance(container, list):
        container.append(container[key])
    else:
        container[word_for(dice, key)] = container.pop(key)
    return whole[0]


def spoiled_fields(dice, fields):
    """For a form or a query, as (name, value) pairs: one is replaced, dropped or repeated."""
    fields, roll = list(fields), dice.random()
    name, usual = fields.pop(place := dice.randrange(len(fields)))
    junk = name, word_for(dice, usual)
    fields[place:place] = [junk] if roll < 0.8 else [] if roll < 0.9 else [(name, usual), junk]
    return fields
