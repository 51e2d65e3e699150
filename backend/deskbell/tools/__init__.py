"""The registry of tools that chats, the helpdesk and the copilot act through, with its permissions and
audit trail.
"""
