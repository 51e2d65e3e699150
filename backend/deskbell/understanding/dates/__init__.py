"""The date grammar: parses days and times in ordinary English. `parser.parse_when` is the way in."""
