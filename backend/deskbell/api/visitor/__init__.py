"""The routes that the chat widget calls, and the hosted chat page."""
