"""Support cases in the chat: diagnosing a problem, running runbooks and tools, and filing tickets."""
