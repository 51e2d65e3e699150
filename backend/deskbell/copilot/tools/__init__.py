"""The copilot's tools, by subject. An input class's docstring is its description for the LLM."""
