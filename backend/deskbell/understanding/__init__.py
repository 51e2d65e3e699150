"""Turns typed messages into commands, with `reader.understand`. No other package interprets the words."""
