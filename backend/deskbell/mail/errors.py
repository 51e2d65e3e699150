"""How a provider says no. Any other error counts as an outage."""

OUTAGE = "The email service isn’t answering."
OVER_QUOTA = "The email service has reached its sending limit."
MISCONFIGURED = "The email service doesn’t accept Deskbell’s settings. Tell the person who runs Deskbell."


class Undeliverable(Exception):
    """The provider has refused this very message, and would again."""


class TryLater(Exception):
    """The provider takes no message for now. The business reads the text, so it quotes no provider."""
