"""Number formatting for display. Copied and exported values keep full precision."""

import math

UNDEFINED = "—"


def format_significant(value: float | None, digits: int = 5) -> str:
    if value is None or math.isnan(value):
        return UNDEFINED
    if math.isinf(value):
        return "∞" if value > 0 else "-∞"
    if isinstance(value, int):
        return str(value)
    return f"{value + 0.0:.{digits}g}".replace("e-0", "e-").replace("e+0", "e").replace("e+", "e")


def format_full_precision(value: float | None) -> str:
    return UNDEFINED if value is None or math.isnan(value) else repr(value).removesuffix(".0")


def format_to_error_precision(value: float | None, error: float | None) -> str:
    """Format `value`, rounded at the second significant digit of `error`."""
    if value is None or error is None or not (math.isfinite(value) and 0 < error < math.inf):
        return format_significant(value, 7)
    last_digit_exponent = int(f"{error:.1e}".partition("e")[2]) - 1
    leading_exponent = max(
        int(f"{abs(value) or error:.15e}".partition("e")[2]), last_digit_exponent + 1
    )
    last_digit_exponent = max(last_digit_exponent, leading_exponent - 15)
    if -5 < leading_exponent < 7:
        return f"{round(value, -last_digit_exponent) + 0.0:.{max(-last_digit_exponent, 0)}f}"
    if abs(leading_exponent) >= 300:
        return format_significant(value)
    decimal_count = max(leading_exponent - last_digit_exponent, 0)
    return f"{value / 10.0**leading_exponent:.{decimal_count}f}e{leading_exponent}"


def format_with_error(value: float | None, error: float | None) -> str:
    has_error = error is not None and not math.isnan(error)
    return format_to_error_precision(value, error) + (
        f" ± {format_to_error_precision(error, error)}" if has_error else ""
    )


def format_interval(bounds: list[float | None] | None, error: float | None) -> str:
    if bounds is None or all(bound is None or math.isnan(bound) for bound in bounds):
        return UNDEFINED
    low, high = (math.copysign(math.inf, s) if e is None else e for e, s in zip(bounds, (-1, 1)))
    return f"{format_to_error_precision(low, error)} … {format_to_error_precision(high, error)}"


def format_r_squared(r_squared: float | None) -> str:
    """Format `r_squared` with enough digits to distinguish it from 1."""
    distance_from_one = 0 if r_squared is None or math.isnan(r_squared) else abs(1 - r_squared)
    return format_significant(
        r_squared, min(max(2 - math.floor(math.log10(distance_from_one or 1)), 4), 12)
    )
