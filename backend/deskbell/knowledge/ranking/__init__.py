"""Ranks a business's entries for a question and decides whether to answer. No database, no clock."""
