"""When and how a conversation is handed to a person."""
