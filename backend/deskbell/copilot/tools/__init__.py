"""The copilot's tools, by subject. An input class's docstring is sent to the LLM as the tool's
description.
"""
