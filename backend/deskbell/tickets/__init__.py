"""Tickets with their comments, links, milestones, search and GitHub mirror."""
