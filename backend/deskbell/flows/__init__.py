"""The booking flow: a template's steps, the state that they collect, and the tools that move it. Start at
`engine.run_calls`.
"""
