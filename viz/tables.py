"""Results as CSV files. Their cells are numbers and the program's own column names, never a user's text."""

from collections.abc import Mapping

import numpy as np

from physics.files import PathLike, output_path, replacing
from physics.units import Floats


def write_csv(path: PathLike, columns: Mapping[str, Floats]) -> None:
    with replacing(output_path(path, (".csv",))) as temporary:
        rows = np.column_stack(list(columns.values())) + 0.0  # no negative zeros
        np.savetxt(temporary, rows, "%.9g", ",", header=",".join(columns), comments="")
