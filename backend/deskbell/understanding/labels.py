"""What the trained reader can say about a message. `training/README.md` defines each label."""

from typing import Literal, get_args

Expecting = Literal[
    "open", "service", "staff", "contact", "slots", "summary", "cancelling", "booked", "offer",
    "text", "choice", "address", "photo", "problem", "fix", "review", "copilot",
]  # fmt: skip
"""What the message replies to."""

DangerKind = Literal[
    "gas", "fumes", "fire", "electric", "medical", "selfharm", "violence", "vehicle", "collapse", "animal",
]  # fmt: skip

Act = (
    DangerKind
    | Literal[
        "flood", "urgent",
        "yes", "no", "maybe", "unsure", "wait", "skip", "nod", "drop", "later",
        "book", "anyone", "cheapest", "for_other", "for_me", "seat_more", "seat_fewer", "several", "same",
        "straight_after", "both", "other_services",
        "change", "wrong_time", "wrong_service", "wrong_staff", "wrong_name", "wrong_email", "wrong_phone",
        "wrong_address",
        "cancel", "move", "keep", "my_booking", "wait_join", "wait_leave", "wait_status", "ticket_status",
        "price", "duration", "hours", "location", "phone", "area", "menu", "who", "offered", "details",
        "remote", "followup", "more", "advice",
        "human", "angry", "complaint", "team", "demand",
        "hello", "thanks", "bye", "praise", "too_dear", "hurry", "bot", "why_details", "no_details",
        "how_photo", "when_reply",
        "fault", "get_help", "ticket", "summarize", "solved", "failed", "not_it", "trying", "did_it",
        "file_it",
        "c_customer", "c_booking", "c_move", "c_cancel", "c_block", "c_away", "c_diary", "c_free", "c_book",
        "c_ticket", "c_tickets", "c_search", "c_update", "c_assign", "c_comment", "c_new", "c_wiki", "c_undo",
        "c_figures",
    ]
)  # fmt: skip

ClauseRole = Literal["q", "note", "need"]

SpanRole = Literal[
    "when", "notwhen", "after", "before", "oldwhen", "otherwhen",
    "svc", "addsvc", "notsvc", "pastsvc",
    "name", "guest", "staff", "notstaff", "person",
    "addr", "notmine", "count", "place", "text",
]  # fmt: skip

CONTEXTS: tuple[Expecting, ...] = get_args(Expecting)
DANGER_KINDS: tuple[DangerKind, ...] = get_args(DangerKind)
ACTS: tuple[Act, ...] = tuple(act for part in get_args(Act) for act in get_args(part))
CLAUSE_ROLES: tuple[ClauseRole | None, ...] = (None, *get_args(ClauseRole))
SPAN_ROLES: tuple[SpanRole | None, ...] = (None, *get_args(SpanRole))
