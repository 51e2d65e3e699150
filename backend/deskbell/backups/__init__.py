"""Backup and restore. A backup holds rows, not SQL, so it needs no PostgreSQL programs."""
