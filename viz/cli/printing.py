"""Tables and JSON on standard output, and progress on standard error. No text is read as markup."""

import json
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import contextmanager

from rich import box
from rich.console import Console
from rich.progress import BarColumn, MofNCompleteColumn, Progress, TaskProgressColumn, TextColumn, TimeRemainingColumn
from rich.table import Table
from rich.text import Text

_PIPE_WIDTH = 200


def print_json(value: object) -> None:
    print(json.dumps(value, indent=2, allow_nan=False))


def print_table(rows: Iterable[Sequence[str]], headers: Sequence[str] = (), *, title: str = "", note: str = "") -> None:
    console = Console(markup=False, highlight=False, emoji=False)
    if not console.is_terminal:
        console.width = _PIPE_WIDTH
    table = Table(*headers, box=box.SIMPLE_HEAD, show_header=bool(headers), show_edge=False, pad_edge=False)
    for row in rows:
        table.add_row(*map(Text, row))
    for column in table.columns:
        column.overflow = "fold"
    for part in (Text(title, "bold"), table, Text(note, "dim")):
        if part:
            with console.capture() as captured:
                console.print(part)
            # A console that cannot show a symbol gets a stand-in, not an error.
            print(captured.get().encode(console.encoding, "replace").decode(console.encoding), end="")


@contextmanager
def progress_bar(label: str, *, counted: bool = True) -> Iterator[Callable[[int, int], None]]:
    """It appears with the first report, so that a refusal prints its sentence alone."""
    count = MofNCompleteColumn() if counted else TaskProgressColumn()
    columns = (TextColumn(label, markup=False), BarColumn(), count, TimeRemainingColumn())
    bar = Progress(*columns, TextColumn("left"), console=Console(stderr=True), refresh_per_second=4)
    task = bar.add_task(label)

    def report(done: int, total: int) -> None:
        bar.update(task, completed=done, total=total)
        if done:
            bar.start()
        if done == total:
            bar.stop()

    try:
        yield report
    finally:
        if bar.live.is_started:
            bar.stop()
