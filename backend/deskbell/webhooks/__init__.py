"""Outgoing webhooks, which tell a business's own software what has happened."""
