"""The job that sends an email."""

from datetime import timedelta

from deskbell.jobs.queue import Job
from deskbell.mail.delivery import EMAIL_DUE, deliver_email, mark_email_expired

MAX_RETRY_DELAY = timedelta(minutes=10)
MAX_RETRIES = timedelta(days=60) // MAX_RETRY_DELAY
"""A backstop. It is an email's deadline that ends the retries."""

SEND_EMAIL = Job(
    EMAIL_DUE.name,
    deliver_email,
    retries=MAX_RETRIES,
    max_delay=MAX_RETRY_DELAY,
    concurrency=1,
    give_up=mark_email_expired,
)
