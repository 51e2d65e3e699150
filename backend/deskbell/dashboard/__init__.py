"""The pages of owners and staff. They show what the domains hold and pass on requests, with no rules of
their own.
"""
