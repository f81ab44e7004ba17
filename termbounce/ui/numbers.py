"""Numbers as text, for places with little room."""


def fitted(value: float, width: int, decimals: int = 2) -> str:
    """The value in at most `width` characters, with as many of the decimals as fit."""
    for places in range(decimals, -1, -1):
        text = f"{value:z.{places}f}"
        if len(text) <= width:
            return text
    for places in range(decimals, -1, -1):
        text = _short_exponent(f"{value:.{places}e}")
        if len(text) <= width:
            break
    return text


def significant(value: float, digits: int = 5) -> str:
    """The value to a number of significant digits, without trailing zeros."""
    return _short_exponent(f"{value:z.{digits}g}")


def _short_exponent(text: str) -> str:
    digits, has_exponent, exponent = text.partition("e")
    return f"{digits}e{int(exponent)}" if has_exponent else text
