"""Support cases in the chat: diagnosing a visitor's problem, running runbooks and tools, and filing
tickets.
"""
