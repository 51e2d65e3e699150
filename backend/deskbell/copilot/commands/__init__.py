"""Answers messages without an LLM, from their exact syntax or the trained reader's command."""
