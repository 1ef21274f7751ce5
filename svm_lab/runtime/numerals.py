"""Numbers as they are shown."""

import math

DASH = "—"
_SUBSCRIPTS = str.maketrans("0123456789", "₀₁₂₃₄₅₆₇₈₉")
_SUPERSCRIPTS = str.maketrans("-0123456789", "⁻⁰¹²³⁴⁵⁶⁷⁸⁹")


def number(value: float | None, digits: int = 3) -> str:
    """Rounded to significant digits, with a true minus sign. A dash if there is no value."""
    if value is None or not math.isfinite(value):
        return DASH
    rounded = float(f"{value:.{digits}g}") + 0.0
    if 10**digits <= abs(value) < 1e6:
        text = f"{value:.0f}"
    elif rounded == 0 or 1e-4 <= abs(rounded) < 1e6:
        text = f"{rounded:.15g}"
    else:
        mantissa, exponent = f"{rounded:.{digits - 1}e}".split("e")
        text = f"{float(mantissa):.15g}×10{str(int(exponent)).translate(_SUPERSCRIPTS)}"
    return text.replace("-", "−")


def told_apart(a: float, b: float) -> tuple[str, str]:
    """Two numbers with enough digits to show that they differ."""
    digits = next((d for d in range(3, 8) if number(a, d) != number(b, d)), 3)
    return number(a, digits), number(b, digits)


def percent(share: float | None, decimals: int = 1) -> str:
    return DASH if share is None else f"{share:.{decimals}%}"


def of_point(symbol: str, row: int) -> str:
    """α₁ for row 0: people count points from 1."""
    return symbol + str(row + 1).translate(_SUBSCRIPTS)


def power(symbol: str, exponent: int) -> str:
    """x², x, or nothing at all for the power 0."""
    return symbol * (exponent > 0) + str(exponent).translate(_SUPERSCRIPTS) * (exponent > 1)
