"""One turn of a conversation: understand, decide, run the tools, store the reply. See `turn.run_turn`."""
