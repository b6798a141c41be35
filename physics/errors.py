"""What can go wrong, and the words for it."""

import difflib
import errno
from collections.abc import Iterable


class InputError(ValueError):
    """Input that the user can correct. The message is one sentence with the cause and the cure."""


class InputWarning(UserWarning):
    """Input that was accepted, but that the user should look at."""


class MachineError(OSError):
    """This machine cannot do the job. The message is one sentence with the cause and the cure."""


def sentence_for(error: BaseException) -> str:
    """The same in the terminal, in the window and in a study's table."""
    if isinstance(error, MemoryError):
        return "This machine ran out of memory; shorten the run, or choose a smaller size."
    if isinstance(error, OSError) and error.errno in (errno.ENOSPC, errno.EDQUOT, errno.EFBIG):
        return "The disk has no room for the file, so nothing was written; free some space or choose another folder."
    if isinstance(error, OSError) and error.strerror:
        return f"The file could not be written ({error.strerror}); check its name and folder."
    return " ".join(str(error).splitlines())


def listing(items: Iterable[object], joint: str = "or") -> str:
    """'a, b or c'."""
    *others, last = map(str, items)
    return f"{', '.join(others)} {joint} {last}" if others else last


def suggestion(wrong: str, known: Iterable[str]) -> str:
    """The end of a sentence about a misspelt name: the nearest known one, or else all of them."""
    names = list(known)
    nearest = difflib.get_close_matches(wrong.lower(), names, n=1, cutoff=0.6 if len(names) <= 16 else 0)
    return f"did you mean {nearest[0]}?" if nearest else f"choose {listing(names)}."
