"""One sentence for a failure, the same in the terminal and in the window."""

import errno


def sentence_for(error: BaseException) -> str:
    if isinstance(error, MemoryError):
        return "This machine ran out of memory; shorten the run, or choose a smaller size."
    if isinstance(error, OSError) and error.errno in (errno.ENOSPC, errno.EDQUOT, errno.EFBIG):
        return "The disk has no room for the file, so nothing was written; free some space or choose another folder."
    if isinstance(error, OSError) and error.strerror:
        return f"The file could not be written ({error.strerror}); check its name and folder."
    return " ".join(str(error).splitlines())
