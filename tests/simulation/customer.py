"""A simulated visitor: types everything, taps nothing, and goes by what the chat shows."""

from dataclasses import replace
from datetime import datetime

from tests.simulation.goals import ZONE, Visit

KINDS = ["terse", "chatty", "at once", "changing", "typos", "asking"]
PATIENCE = 3
"""How often someone will say the same thing before leaving."""
MOST_MESSAGES = 25
_OWNING_UP = ("didn't catch", "didn't follow")
_PLACES = ["first", "second", "third", "fourth", "fifth", "sixth"]


class Customer:
    def __init__(self, *, voice, goal, change, hasty, service_keys):
        self.voice, self.goal, self.change, self.hasty = voice, goal, change, hasty
        self.service_keys = service_keys
        self.questions_left = 2 if voice.kind == "asking" else 0
        self.moves, self.told_person, self.told_when = [], False, False

    def next_message(self, reply):
        """None once booked, or out of patience."""
        if reply.step == "done" or len(self.moves) == MOST_MESSAGES:
            return None
        move, more = self._decide(reply)
        self.moves.append(move)
        if self.moves.count(move) > PATIENCE and move != "yes":
            return None
        self.told_person |= move in ("everything", "person", "change person")
        self.told_when |= move in ("everything", "when")
        return self.voice.say(move, self.goal, **more)

    @property
    def is_repeating(self):
        move = self.moves[-1]
        return move.startswith("wrong") or (move != "question" and self.moves[-2:] == [move, move])

    def _decide(self, reply):
        if reply.step is None:
            return "everything" if self.voice.kind == "at once" else "opening", {}
        if self.questions_left and self.voice.random.random() < 0.4:
            self.questions_left -= 1
            return "question", {}
        if reply.summary:
            return self._judge(reply), {}
        if reply.times:
            return self._choose([datetime.fromisoformat(chip["start"]) for chip in reply.times])
        return self._answer(reply), {}

    def _answer(self, reply):
        goal = self.goal
        if any(chip.startswith("service:") for chip in reply.chips):
            return "service"
        match reply.step:
            case "staff":
                return "person" if goal.person else "anyone"
            case "slots":
                return "when"
            case "urgency":
                return f"urgency {goal.urgency}"
            case "confirm" if "address of" in reply.text:
                return "address"
            case "contact" | "confirm":
                question = reply.messages[-1]["text"].lower()
                asked = [part for part in ("name", "email", "phone") if part in question]
                if len(asked) == 1 or (asked and self.voice.kind == "terse"):
                    return f"my {asked[0]}"
                return "contact" if asked or reply.step == "contact" else "when"
        return reply.step

    def _choose(self, offered):
        suiting = [start for start in offered if self.goal.suits(start)]
        if self.goal.at or not suiting:
            return "when", {}
        start = self.voice.random.choice(suiting)
        self.goal, self.told_when = replace(self.goal, at=start.time()), True
        if [each.time() for each in offered].count(start.time()) == 1 and self.voice.random.random() < 0.5:
            return "pick by time", {}
        return "pick by place", {"place": _PLACES[offered.index(start)]}

    def _judge(self, reply):
        # Haste is trusting that what was said has been understood, unless the chat owns up to a miss.
        said_it_all = self.told_when and (self.told_person or not self.goal.person)
        trusts = self.hasty and said_it_all and not any(words in reply.text for words in _OWNING_UP)
        if not trusts and (unmet := self.goal.unmet_by(self._shown(reply.summary))):
            return f"wrong {unmet[0]}"
        if self.change:
            (detail, values), self.change = self.change, None
            self.goal = replace(self.goal, **values)
            return f"change {detail}"
        return "yes" if self.moves.count("yes") < PATIENCE else "plain yes"

    def _shown(self, rows):
        start = datetime.strptime(f"{rows['Date']} {rows['Time'][:5]}", "%A %d %B %Y %H:%M")
        return Visit(
            service=self.service_keys.get(rows["Service"]),
            person=rows.get("Stylist"),
            start=start.replace(tzinfo=ZONE),
            name=rows["Name"],
            email=rows["Email"],
            phone=rows.get("Phone"),
            address=rows.get("Address"),
            urgency=rows.get("Urgency"),
        )
