"""Job and cron job definitions for reminders, the waitlist and timetables."""

from functools import partial

from deskbell.bookings.classes import extend_timetables
from deskbell.bookings.reminders import reschedule_reminders, send_reminder
from deskbell.bookings.signals import (
    OFFER_WITHDRAWN,
    REMINDER_DUE,
    TIME_FREED,
    WAITLIST_ENTRY_CLOSED,
    WAITLIST_JOINED,
)
from deskbell.bookings.waitlist_emails import send_offers, send_status_email
from deskbell.jobs.queue import CronJob, Job

SEND_REMINDER = Job(REMINDER_DUE.name, send_reminder)
RESCHEDULE_REMINDERS = Job("scheduling.plan_reminders", reschedule_reminders)

SEND_WAITLIST_OFFERS = Job(TIME_FREED.name, send_offers)

WAITLIST_EMAIL_JOBS = (
    Job(WAITLIST_JOINED.name, partial(send_status_email, "waitlist_joined", "waiting")),
    Job(OFFER_WITHDRAWN.name, partial(send_status_email, "offer_withdrawn", "waiting")),
    Job(WAITLIST_ENTRY_CLOSED.name, partial(send_status_email, "waitlist_closed", "lapsed")),
)

EXTEND_TIMETABLES = CronJob("scheduling.timetables", "47 2 * * *", extend_timetables)
