"""The copilot's background job."""

from deskbell.copilot.plans.runner import give_up_on_plan, run_plan
from deskbell.jobs.queue import Job

RUN_PLAN = Job("copilot.run_plan", run_plan, retries=5, give_up=give_up_on_plan)
