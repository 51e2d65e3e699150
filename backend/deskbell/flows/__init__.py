"""The booking flow: a template's steps, their state, and the tools that move it. See `engine.run_calls`."""
