"""Users and their access: sign-up, sign-in, sessions, two-factor, teams, invitations, API keys and the
audit log.
"""
