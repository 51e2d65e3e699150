"""Users and their access: sign-up, sign-in, two-factor, teams, API keys and the audit log."""
