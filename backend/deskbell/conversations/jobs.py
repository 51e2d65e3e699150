"""The job that emails unseen staff replies."""

from deskbell.conversations.emails import email_unseen_replies
from deskbell.jobs.queue import Job

EMAIL_UNSEEN_REPLIES = Job("conversations.mail_unseen", email_unseen_replies)
