"""Backup and restore. Backups hold rows, not SQL, so they need no PostgreSQL programs and can move between
servers.
"""
