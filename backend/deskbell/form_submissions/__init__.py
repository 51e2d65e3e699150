"""The stored responses that make the dashboard's forms idempotent. `dashboard/idempotency.py` uses them."""
