"""The job that delivers a webhook, with retries, and the cron job that deletes old deliveries."""

from deskbell.jobs.queue import CronJob, Job
from deskbell.webhooks.deliveries import (
    DELIVERY_DUE,
    delete_old_deliveries,
    deliver_event,
    mark_delivery_failed,
)

DELIVER_WEBHOOK = Job(
    DELIVERY_DUE.name, deliver_event, retries=32, concurrency=16, per_tenant=4, give_up=mark_delivery_failed
)
DELETE_OLD_DELIVERIES = CronJob("webhooks.forget", "41 3 * * *", delete_old_deliveries)
