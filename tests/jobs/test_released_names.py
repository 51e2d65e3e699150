"""A queued job is stored data: what a released version enqueued must still find its handler."""

from deskbell.app import JOBS

RELEASED = """
    billing.account billing.deposit billing.subscription calendars.forget calendars.retry
    calendars.rewrite calendars.sync chat.booking_news closing.call_off closing.delete
    conversations.mail_unseen copilot.run_plan escalation.remind helpdesk.news helpdesk.run_tool
    import.confirm import.remind knowledge.import knowledge.reembed mail.send retention.delete
    scheduling.booking_changed scheduling.follow_up scheduling.offer scheduling.plan_reminders
    tickets.assignees tickets.embed tickets.mirror tickets.mirror_state tickets.mirror_text
    webhooks.deliver
"""


def test_every_job_of_a_released_version_still_has_a_handler():
    assert set(RELEASED.split()) <= {job.name for job in JOBS}
