"""The binary glTF container: a JSON document, and one buffer that its accessors point into."""

import json
import struct
from collections import defaultdict
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

VERTICES, INDICES = 34962, 34963
_COMPONENTS = {"<f4": 5126, "<u2": 5123, "<u4": 5125}
_TYPES = {1: "SCALAR", 2: "VEC2", 3: "VEC3", 4: "VEC4", 16: "MAT4"}


class Glb:
    def __init__(self) -> None:
        self.lists: dict[str, list[dict[str, Any]]] = defaultdict(list)
        self._buffer = bytearray()

    def add(self, kind: str, **item: Any) -> int:
        self.lists[kind].append(item)
        return len(self.lists[kind]) - 1

    def view(self, data: bytes, **details: int) -> int:
        index = self.add("bufferViews", buffer=0, byteOffset=len(self._buffer), byteLength=len(data), **details)
        self._buffer += data + bytes(-len(data) % 4)
        return index

    def accessor(self, values: ArrayLike, component: str = "<f4", target: int | None = None) -> int:
        rows = np.asarray(values).astype(component)
        rows = rows.reshape(len(rows), -1)
        return self.add(
            "accessors",
            bufferView=self.view(rows.tobytes(), **({"target": target} if target else {})),
            componentType=_COMPONENTS[component],
            count=len(rows),
            type=_TYPES[rows.shape[1]],
            min=rows.min(axis=0).tolist(),
            max=rows.max(axis=0).tolist(),
        )

    def packed(self, **members: Any) -> bytes:
        text = json.dumps(members | self.lists | {"buffers": [{"byteLength": len(self._buffer)}]}).encode()
        text += b" " * (-len(text) % 4)
        chunks = struct.pack("<I4s", len(text), b"JSON") + text + struct.pack("<I4s", len(self._buffer), b"BIN")
        return struct.pack("<4sII", b"glTF", 2, 12 + len(chunks) + len(self._buffer)) + chunks + self._buffer
