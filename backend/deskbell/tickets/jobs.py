"""The job that keeps assignees up to date. The other jobs are in `search` and `github.mirror`."""

from deskbell.accounts.team import ASSIGNEES_CHANGED
from deskbell.jobs.queue import Job
from deskbell.tickets.assignments import sync_assignees

SYNC_ASSIGNEES = Job(ASSIGNEES_CHANGED.name, sync_assignees, concurrency=1)
