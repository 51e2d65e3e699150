"""The tools that chats, the helpdesk and the copilot act through: registry, permissions and audit trail."""
