"""Tests a template by replaying conversations through the real chat, for `deskbell flow test`."""
