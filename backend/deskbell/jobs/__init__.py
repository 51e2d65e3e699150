"""Background jobs and cron jobs, queued in PostgreSQL."""
