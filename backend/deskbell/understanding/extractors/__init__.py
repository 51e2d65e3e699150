"""Extractors that turn a tagged message into commands, one module for each kind of detail."""
