"""Format numbers, lists and quotations for messages."""

import math
import unicodedata
from collections.abc import Iterable

_SUPERSCRIPTS = str.maketrans("-0123456789", "⁻⁰¹²³⁴⁵⁶⁷⁸⁹")


def format_integer(number: int) -> str:
    """Return `number` with thousands separators, or in scientific notation from 10¹² on."""
    return f"{number:,}" if number < 10**12 else _format_scientific(math.log10(number), 1)


def format_log_probability(log_probability: float) -> str:
    """Return exp(`log_probability`) as text, even if it is outside the range of a float."""
    if -9 < log_probability < 9:
        return f"{math.exp(log_probability):.4g}"
    return _format_scientific(log_probability / math.log(10), 2)


def format_bytes(byte_count: int) -> str:
    """Return `byte_count` in the largest unit that it reaches, from bytes to TB."""
    power = max(0, min(4, (byte_count.bit_length() - 1) // 10))
    decimals = 1 if power > 2 else 0
    unit = ("bytes", "KB", "MB", "GB", "TB")[power]
    return f"{byte_count / 1024**power:,.{decimals}f} {unit}"


def _format_scientific(log10: float, decimals: int) -> str:
    exponent, fraction = divmod(log10, 1)
    mantissa, carry = f"{10**fraction:.{decimals}e}".split("e")
    return f"{mantissa} × 10{str(int(exponent) + int(carry)).translate(_SUPERSCRIPTS)}"


def format_count(count: int, noun: str) -> str:
    """Return `count` followed by `noun`, in the plural unless `count` is 1."""
    return f"{format_integer(count)} {noun}{'' if count == 1 else 's'}"


def format_list(names: Iterable[str], max_items: int = 6, conjunction: str = "and") -> str:
    """Return `a, b and c`, with a count in place of the names after the first `max_items`."""
    items = list(names)
    if len(items) > max_items + 1:
        items[max_items:] = [f"{len(items) - max_items:,} more"]
    if len(items) < 2 or not conjunction:
        return ", ".join(items)
    return f"{', '.join(items[:-1])} {conjunction} {items[-1]}"


def quote_text(text: str) -> str:
    """Return user-supplied `text` in quotation marks, on one line of at most 60 characters."""
    line = " ".join(text[:200].split())
    return f"“{line if len(line) <= 60 else line[:59] + '…'}”"


def get_greek_letter(name: str) -> str:
    """Return the Greek letter with the LaTeX name `name`, or "" if there is none."""
    case = "CAPITAL" if name[0].isupper() else "SMALL"
    unicode_name = name.upper().replace("LAMBDA", "LAMDA")  # as Unicode spells it
    try:
        return unicodedata.lookup(f"GREEK {case} LETTER {unicode_name}")
    except KeyError:
        return ""
