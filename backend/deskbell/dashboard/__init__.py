"""The pages of owners and staff. They show what the domains hold, and have no rules of their own."""
