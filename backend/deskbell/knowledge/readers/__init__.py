"""Parsers that turn uploaded files and web pages into entries. They run in a limited subprocess."""
