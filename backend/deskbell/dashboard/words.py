"""What the code's own names are called in front of an owner."""

from decimal import Decimal

from deskbell.infra.text import counted as counted

REASONS = {
    "asked": "Asked for a person",
    "frustrated": "Seems frustrated",
    "not_understood": "The assistant didn’t understand",
    "needs_a_person": "Needs a person to decide",
    "past_cap": "Wants to book, past the chat’s limits",
    "urgent": "Has an emergency",
    "safety": "May be in danger",
    "critical": "Has a critical problem",
    "unsafe": "Couldn’t be done safely",
    "tool_failed": "A tool failed",
    "cannot_do": "Needs judgement",
    "defect": "Looks like a defect",
    "runbook_exhausted": "The runbook ran out",
    "no_knowledge": "Not in your knowledge",
    "low_confidence": "The assistant was unsure",
    "unidentified": "Cause not found",
}
PRIORITIES = {"normal": "Normal priority", "high": "High priority", "urgent": "Urgent"}

STEPS = {
    "service": "choosing a service",
    "staff": "choosing a person",
    "contact": "giving their details",
    "slots": "choosing a time",
    "confirm": "checking the summary",
    "done": "finished",
}
READ_BY = {
    "chip": "The visitor tapped a button",
    "local": "The assistant read what the visitor typed",
    "model": "An AI model helped to read what the visitor typed",
}
ACTIONS = {
    "start_booking": "Started a booking",
    "drop_booking": "Stopped the booking",
    "select_service": "Noted the service",
    "change_services": "Changed the services",
    "mention_service": "Noted a service that they mentioned",
    "record_party": "Noted how many are coming",
    "select_staff": "Noted whom they want to see",
    "record_answer": "Noted their answer",
    "update_lead_status": "Noted their contact details",
    "note_wish": "Noted when would suit them",
    "check_availability": "Looked for free times",
    "select_slot": "Tried to hold the time they chose",
    "revise": "Went to change a detail",
    "revise_answer": "Went to change an answer",
    "create_booking": "Took their yes to the summary",
    "join_waitlist": "Put them on the waitlist",
    "start_change": "Went to change their booking",
    "move_booking": "Moved their booking",
    "cancel_booking": "Cancelled their booking",
    "send_links": "Offered links to their bookings by email",
    "escalate_to_human": "Called in your team",
}
INTENTS = {
    "reply": "a reply to its question",
    "question": "a question",
    "summarize": "a request for a summary",
    "create ticket": "a request for a ticket",
    "get help": "a request for help with a problem",
    "cancel": "a wish to stop",
}

# With the tone of its badge or bar.
CONTACT_STATUSES = {
    "lead": ("Lead", "accent"),
    "contacted": ("Contacted", "warn"),
    "lost": ("Lost", ""),
    "customer": ("Customer", "good"),
}
CASE_ENDINGS = {
    "resolved_by_agent": ("Solved by the assistant", "good"),
    "linked": ("Linked to a known problem", "main"),
    "filed": ("Filed as a ticket", "main"),
    "escalated": ("Handed to a person", "warn"),
    "aborted": ("Cancelled", "plain"),
}
CONTACT_STANDINGS = {
    "lead": "Lead: hasn’t booked yet",
    "contacted": "Contacted: you’ve been in touch",
    "lost": "Lost: isn’t going to book",
    "customer": "Customer",
}

BOOKING_STATUSES = {
    "held": "Not confirmed yet",
    "awaiting_approval": "Needs approval",
    "awaiting_payment": "Awaiting payment",
    "confirmed": "Confirmed",
    "cancelled": "Cancelled",
    "completed": "Completed",
    "no_show": "Didn’t come",
}
EMAIL_STATUSES = {
    "queued": "Sending",
    "sent": "Sent",
    "kept": "Not sent",
    "dropped": "Not sent",
    "failed": "Failed",
    "bounced": "Came back",
    "complained": "Reported as spam",
}

ENTRY_FIELDS = {
    "title": "Question or title",
    "body": "Answer",
    "questions": "Other ways of asking",
    "status": "Status",
    "audience": "Who it’s for",
    "error_code": "Error code",
    "symptoms": "What the customer notices",
    "cause": "Why it happens",
    "remedy": "How to fix it",
    "verification": "How to tell that it’s fixed",
    "escalate_when": "When to call in your team",
    "customer_remedy": "What to tell the customer",
    "kind": "Type",
    "validation": "Checked for accuracy",
    "effective_on": "Don’t use before",
    "reviewed_on": "Last reviewed",
    "product": "Product",
    "feature": "Feature",
    "category": "Category",
    "owner": "Who looks after it",
    "source": "Where it came from",
}
ENTRY_KINDS = {
    "faq": "Question and answer",
    "overview": "Overview",
    "feature": "Feature",
    "troubleshooting": "Troubleshooting",
    "known_issue": "Known problem",
    "error_code": "Error code",
    "runbook": "Step-by-step guide",
    "resolution_procedure": "How we fix it",
    "operations": "How we work",
    "component": "Part of a product",
    "dependency": "Something we rely on",
    "decision": "Decision",
    "glossary": "Definition",
}
ENTRY_STATUSES = {
    "published": "Published: in use",
    "draft": "Draft: not in use yet",
    "unpublished": "Unpublished: no longer in use",
}
AUDIENCES = {"visitor": "Visitors", "internal": "Team only: never shown to visitors"}
VALIDATIONS = {"unvalidated": "Not yet", "validated": "Yes: prefer it to similar entries"}
_ENTRY_CHOICES = {
    "kind": ENTRY_KINDS,
    "status": ENTRY_STATUSES,
    "audience": AUDIENCES,
    "validation": VALIDATIONS,
}

IMPORT_STATES = {"waiting": "Waiting to start", "reading": "Reading", "embedding": "Learning what it says"}

# A verdict, its badge's tone, and the reason for it.
OUTCOMES = {
    "fact": ("Answered", "good", "This comes from your business’s own details, such as hours and prices."),
    "answer": ("Answered", "good", "It was sure enough that one of your entries answers this."),
    "suggest": (
        "Not sure",
        "warn",
        "It would offer the closest entries to choose from. If one of them is right, add this question to "
        "its “Other ways of asking”.",
    ),
    "unknown": ("No answer", "bad", "No entry that is published for visitors came close enough."),
}


def schedules(current: int | None = None) -> dict[int, str]:
    """By days between readings. A command may have set one that the form does not usually offer."""
    usual = {0: "Never", 1: "Every day", 7: "Every week", 30: "Every month"}
    return usual if not current or current in usual else usual | {current: f"Every {current} days"}


def percent(share: float) -> str:
    return f"{share:.0%}"


def dollars(amount: Decimal) -> str:
    return "under US$0.01" if 0 < amount * 100 < 1 else f"US${amount:,.2f}"


def entry_value(field: str, value: object) -> str:
    text = "\n".join(value) if isinstance(value, tuple) else str(value or "")
    return _ENTRY_CHOICES.get(field, {}).get(text, text) or "(empty)"


def action(call: str) -> str:
    """`call` is as a trace records it: a tool's name, followed by a remark if it was refused."""
    tool, refused, _ = call.partition(" (refused)")
    said = ACTIONS.get(tool, tool.replace("_", " ").capitalize())
    return f"Not possible at that point: {said.lower()}" if refused else said


def taken_for(routed: str) -> str:
    """`routed` is as a trace records it: an intent, then in brackets a rule or a classifier's verdict."""
    intent, _, why = routed.partition(" (")
    said = INTENTS.get(intent, intent)
    return f"{said} ({why.replace('%,', '% sure:', 1)}" if "%," in why else said


def initials(name: str) -> str:
    return "".join(word[0] for word in name.split() if word[0].isalnum())[:2].upper()
