"""Compares what people were told with what is stored, mailed and streamed."""

from collections import Counter, defaultdict
from dataclasses import dataclass
from itertools import pairwise


@dataclass
class Evidence:
    told: dict
    bookings: list
    """Each with its `calendar`, `email`, `start`, `end`, `status` and whether it came from a `chat`."""
    mail: list
    """The address, kind and Message-ID of all that the SMTP server took."""
    chats: list
    """Each with the client ids `sent`, and the messages `answered`, `streamed` and `stored`."""
    wrong_answers: list
    kills: int

    @property
    def repeated_mail(self):
        return len(self.mail) - len(set(self.mail))


def complaints(evidence):
    return [
        *(f"wrong answer: {each}" for each in evidence.wrong_answers),
        *_overlaps(evidence.bookings),
        *_about_bookings(evidence),
        *_about_mail(evidence),
        *(complaint for chat in evidence.chats for complaint in _about_chat(chat)),
    ]


def _overlaps(bookings):
    standing = [each for each in bookings if each["status"] == "confirmed"]
    for one, next_one in pairwise(sorted(standing, key=lambda each: (each["calendar"], each["start"]))):
        if one["calendar"] == next_one["calendar"] and next_one["start"] < one["end"]:
            yield f"overlap: {one} and {next_one}"


def _about_bookings(evidence):
    stored = defaultdict(list)
    for booking in evidence.bookings:
        stored[booking["email"]].append((booking["start"], booking["status"]))
    for email in stored.keys() | evidence.told.keys():
        told = [(last["start"], last["status"])] if (last := evidence.told.get(email)) else []
        if stored[email] != told:
            yield f"booking: {email} was told {told} and has {stored[email]}"


def _about_mail(evidence):
    due = Counter((email, kind) for email, told in evidence.told.items() for kind in told["emails"])
    due.update((each["owner"], "booking_notice") for each in evidence.bookings if each["chat"])
    arrived = Counter((to, kind) for to, kind, _ in set(evidence.mail))
    for letter in (due - arrived) + (arrived - due):
        yield f"mail: {letter} was due {due[letter]} times and came {arrived[letter]} times"
    # SMTP cannot tell a sender who died before noting the answer that the message was taken.
    if evidence.repeated_mail > evidence.kills:
        yield f"repeats: {evidence.repeated_mail} emails came again after {evidence.kills} kills"


def _about_chat(chat):
    stored = chat["stored"]
    if [int(each["id"]) for each in stored] != list(range(1, len(stored) + 1)) or chat["streamed"] != stored:
        yield f"stream: {[each['id'] for each in chat['streamed']]} of {len(stored)} messages"
    if [each["client_id"] for each in stored if each["role"] == "visitor"] != chat["sent"]:
        yield f"turns: {chat['sent']} were sent, and {stored} stored"
    if [each for each in stored[1:] if each["role"] != "visitor"] != chat["answered"]:
        yield f"replies: {chat['answered']} were given, and {stored} stored"
