"""The copilot's ticket tools."""
