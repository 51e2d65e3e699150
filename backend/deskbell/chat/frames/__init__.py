"""The frames of the chat's stack. Each has a pure `decide` for the commands that it can use."""
