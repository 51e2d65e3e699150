"""Puts what a simulated visitor means into words."""

import re
from collections import Counter
from pathlib import Path
from random import Random
from string import Template

import yaml

from tests.simulation.goals import NOW

WORDINGS = Path(__file__).parent / "wordings"
SHARE_OF_SLIPS = 0.25
_HOURS = ["twelve", "one", "two", "three", "four", "five", "six", "seven", "eight", "nine", "ten", "eleven"]
_SHORT_DAYS = ["mon", "tues", "weds", "thurs", "fri", "sat", "sun"]
_KEYBOARD = ["qwertyuiop", "asdfghjkl", "zxcvbnm"]
_TYPED_WITH_CARE = ("name", "email", "phone", "address")


def load_wordings(name):
    """Each move's ways of saying it, which the file separates by lines or bars."""
    moves = yaml.safe_load((WORDINGS / f"{name}.yaml").read_text())
    return {move: re.split(r"\s*[|\n]\s*", ways.strip()) for move, ways in moves.items()}


class Voice:
    """A visitor's runs share a seed, and each starts at another place in every list of wordings."""

    def __init__(self, wordings, kind, seed, run):
        self.wordings, self.kind, self.seed, self.run = wordings, kind, seed, run
        self.random, self.used = Random(f"{seed} {run}"), Counter()

    def say(self, move, goal, **more):
        text = self._phrase(move, goal, more)
        if self.kind == "typos":
            text = re.sub(r"(?<![$\w])[A-Za-z]{4,}", self._slip, text)
        careful = {detail: getattr(goal, detail) or "" for detail in _TYPED_WITH_CARE}
        if self.kind in ("terse", "typos"):
            text, careful = text.lower(), {detail: value.lower() for detail, value in careful.items()}
        return Template(text).substitute(careful)

    def _phrase(self, move, goal, more):
        ways = self.wordings.get(f"{move}, {self.kind}") or self.wordings[move]
        ways = Random(f"{self.seed} {move}").sample(ways, len(ways))
        way = ways[(self.run + self.used[move]) % len(ways)]
        self.used[move] += 1
        words = _words_for(goal) | more

        def fill(found):
            part = found[1] or found[2]
            if part in _TYPED_WITH_CARE:
                return found[0]
            return words[part] if part in words else self._phrase(_move_for(part, goal), goal, more)

        return " ".join(re.sub(r"\$(?:(\w+)|\{(\w+)\})", fill, way).split())

    def _slip(self, found):
        word = found[0]
        if self.random.random() > SHARE_OF_SLIPS:
            return word
        at = self.random.randrange(1, len(word) - 1)
        before, letter, after = word[:at], word[at].lower(), word[at + 1 :]
        row = next(row for row in _KEYBOARD if letter in row)
        beside = row[row.index(letter) - 1] if row.index(letter) else row[1]
        slips = [after, letter * 2 + after, beside + after, after[0] + letter + after[1:]]
        return before + self.random.choice(slips)


def _move_for(part, goal):
    this_week = (goal.day - NOW.date()).days < 7
    return {
        "service": f"a {goal.service}",
        "need": f"needing a {goal.service}",
        "day": "day this week" if this_week else "day next week",
        "clock": "half hour" if goal.at and goal.at.minute else "full hour",
        "when": "day and time" if goal.at else "day and window",
        "window": goal.window,
        "urgently": f"urgency {goal.urgency}",
        "with": "with someone" if goal.person else "with anyone",
        "details": "details with phone" if goal.phone else "details",
    }[part]


def _words_for(goal):
    day, hour = goal.day, goal.at.hour if goal.at else 0
    return {
        "person": goal.person,
        "weekday": f"{day:%A}",
        "wd": _SHORT_DAYS[day.weekday()],
        "d": str(day.day),
        "nth": f"{day.day}th",  # every open day is from the 9th to the 19th
        "h": str(hour % 12 or 12),
        "h24": f"{hour:02}",
        "hword": _HOURS[hour % 12],
        "ampm": "am" if hour < 12 else "pm",
    }
