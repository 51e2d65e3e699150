"""Runs one turn of a conversation: understand, decide, run the tools, store the reply. Start at
`turn.run_turn`.
"""
