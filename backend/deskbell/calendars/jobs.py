"""The calendar jobs, and the cron job that syncs every calendar."""

from deskbell.bookings.signals import BOOKING_CHANGED
from deskbell.calendars.sync import DELETE_LINK, RETRY_SYNC, SYNC_LINK, sync_after_booking_change, sync_all
from deskbell.jobs.queue import CronJob, Job

CALENDAR_JOBS = (SYNC_LINK, RETRY_SYNC, DELETE_LINK, Job(BOOKING_CHANGED.name, sync_after_booking_change))
SYNC_CALENDARS = CronJob("calendars.all", "*/10 * * * *", sync_all)
