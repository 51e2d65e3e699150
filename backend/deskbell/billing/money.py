"""Amounts in Stripe's units, whose decimal places are not always those of ISO 4217."""

from decimal import ROUND_UP, Decimal

# UGX and ISK have no cents, but Stripe counts them in hundredths, like all that are not named here.
ZERO_DECIMAL = {
    "BIF", "CLP", "DJF", "GNF", "JPY", "KMF", "KRW", "MGA", "PYG", "RWF", "VND", "VUV", "XAF", "XOF", "XPF",
}  # fmt: skip
THREE_DECIMAL = {"BHD", "JOD", "KWD", "OMR", "TND"}
WHOLE_ONLY = ZERO_DECIMAL | {"ISK", "UGX"}
MOST_UNITS = 99_999_999
# Stripe's minimum is by the currency that an account is paid out in, which is taken to be the business's own.
USUAL_LEAST_UNITS = 50
LEAST_UNITS = {
    "AED": 200, "CZK": 1500, "DKK": 250, "GBP": 30, "HKD": 400, "HUF": 17500, "MXN": 1000, "MYR": 200,
    "NOK": 300, "PLN": 200, "RON": 200, "SEK": 300, "THB": 1000,
}  # fmt: skip


def _units_in_one(currency: str) -> int:
    return 1 if currency in ZERO_DECIMAL else 1000 if currency in THREE_DECIMAL else 100


def in_units(amount: Decimal, currency: str) -> int:
    return int(amount * _units_in_one(currency))


def from_units(units: int, currency: str) -> Decimal:
    return Decimal(units) / _units_in_one(currency)


def problem_with_amount(amount: Decimal, currency: str) -> str | None:
    """Why Stripe could not charge exactly this, if it could not."""
    step = Decimal(1 if currency in WHOLE_ONLY else "0.01")
    if in_units(amount, currency) > MOST_UNITS:
        return f"cards can be charged at most {MOST_UNITS // _units_in_one(currency):,} {currency}"
    if amount % step:
        return f"cards are charged {currency} in steps of {step}"
    least = from_units(LEAST_UNITS.get(currency, USUAL_LEAST_UNITS), currency)
    return (
        f"cards must be charged at least {least.quantize(step, ROUND_UP)} {currency}"
        if amount < least
        else None
    )
