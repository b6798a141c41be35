"""What a user can get wrong, and the words for it."""

import difflib
from collections.abc import Iterable


class InputError(ValueError):
    """Input that the user can correct. The message is one sentence with the cause and the cure."""


class InputWarning(UserWarning):
    """Input that was accepted, but that the user should look at."""


def listing(items: Iterable[object], joint: str = "or") -> str:
    """'a, b or c'."""
    *others, last = map(str, items)
    return f"{', '.join(others)} {joint} {last}" if others else last


def suggestion(wrong: str, known: Iterable[str]) -> str:
    """The end of a sentence about a misspelt name: the nearest known one, or else all of them."""
    names = list(known)
    nearest = difflib.get_close_matches(wrong.lower(), names, n=1, cutoff=0.6 if len(names) <= 16 else 0)
    return f"did you mean {nearest[0]}?" if nearest else f"choose {listing(names)}."
