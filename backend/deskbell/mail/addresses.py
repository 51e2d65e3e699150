"""Email addresses as mail servers want them."""

from email_validator import validate_email


def with_ascii_domain(address: str) -> str:
    """jo@müller-bau.de becomes jo@xn--mller-bau-q9a.de. The part before the @ has no such form."""
    local, _, domain = address.rpartition("@")
    if domain.isascii():
        return address
    return f"{local}@{validate_email(address, check_deliverability=False).ascii_domain}"
