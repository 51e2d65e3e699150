"""The record of a chat: its messages, mode and photos, and the assistant's wording."""
