"""Turns a typed message into commands. `reader.understand` is the way in; no other package reads the
words.
"""
