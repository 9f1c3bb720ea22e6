"""Exact comparison of arrays with saved ones."""

from __future__ import annotations

import hashlib
import io
import os
import re
from pathlib import Path
from typing import final

import numpy as np
from numpy.typing import ArrayLike

from . import _arrays
from ._arrays import Array
from ._shader import Shader

_SHADER_SIZE = (320, 180)
_LONGEST_NAME = 120
_ENDINGS = (".png", ".npy")


@final
class Snapshot:
    """The type of the pytest fixture `lanepipe_snapshot`, which alone makes one."""

    __module__ = "lanepipe"

    def __init__(self, folder: Path, test: str, updates: bool) -> None:
        self._folder, self._test, self._updates = folder, test, updates
        self._names: list[str | None] = []

    def __call__(self, value: Shader | ArrayLike, name: str | None = None) -> None:
        """Fails unless an array, or a shader's first frame at 320x180, equals the saved one.

        `name` tells a test's snapshots apart. Without it they are numbered.
        """
        __tracebackhide__ = True
        actual = value.render_batch([{}], _SHADER_SIZE)[0] if isinstance(value, Shader) else np.asarray(value)
        if actual.dtype.kind not in "biufc":
            raise TypeError(f"a snapshot is of a shader or an array of numbers, not of {value!r:.60}")
        actual = actual.astype(actual.dtype.newbyteorder("="), copy=False)
        stem = self._folder / self._file_name(name)
        for leftover in (".actual.png", ".actual.npy", ".diff.png"):
            if os.path.exists(f"{stem}{leftover}"):
                os.remove(f"{stem}{leftover}")

        saved = next((path for ending in _ENDINGS if (path := Path(f"{stem}{ending}")).exists()), None)
        try:
            complaint, picture = _compare(_read(saved), actual) if saved else ("it does not exist", None)
        except (ValueError, EOFError) as error:
            complaint, picture = f"it cannot be read: {error}", None
        if complaint is None:
            return
        if self._updates:
            if _write(stem, actual) != saved and saved:
                saved.unlink()
            return
        lines = [f"the snapshot {saved or _path(stem, actual)} fails: {complaint}"]
        if saved:
            lines.append(f"actual: {_write(Path(f'{stem}.actual'), actual)}")
        if picture is not None:
            lines.append(f"difference: {_write(Path(f'{stem}.diff'), picture)}")
        raise AssertionError("\n".join([*lines, "Run pytest with --lanepipe-update to save the actual one."]))

    def _file_name(self, name: str | None) -> str:
        if name is not None and name in self._names:
            raise ValueError(f"this test already has a snapshot named {name!r}")
        self._names.append(name)
        unnamed = self._names.count(None)
        wanted = self._test + (f"-{name}" if name is not None else f"+{unnamed}" if unnamed > 1 else "")
        plain = re.sub(r"[^\w.,=+\[\]-]", "_", wanted, flags=re.ASCII)[:_LONGEST_NAME]
        if plain == wanted and not plain.endswith((".actual", ".diff")):
            return plain
        # A snapshot must never share a file with another, or with what a failure writes.
        return f"{plain}-{hashlib.sha256(ascii(wanted).encode()).hexdigest()[:8]}"


def _path(stem: Path, array: Array) -> Path:
    return Path(f"{stem}{'.png' if _arrays.fits_png(array) else '.npy'}")


def _read(path: Path) -> Array:
    file = path.read_bytes()
    return _arrays.from_png(file) if path.suffix == ".png" else np.asarray(np.load(io.BytesIO(file)))


def _write(stem: Path, array: Array) -> Path:
    path = _path(stem, array)
    path.parent.mkdir(parents=True, exist_ok=True)
    unfinished = Path(f"{path}.part")
    with unfinished.open("wb") as file:
        if path.suffix == ".png":
            file.write(_arrays.to_png(array))
        else:
            np.save(file, array)
    return unfinished.replace(path)


def _compare(expected: Array, actual: Array) -> tuple[str | None, Array | None]:
    """What is wrong, if anything, and a picture of that if the arrays are pictures."""
    if (expected.dtype, expected.shape) != (actual.dtype, actual.shape):
        return f"it is {expected.dtype} of shape {expected.shape}, not {actual.dtype} of shape {actual.shape}", None
    differs = (expected != actual) & ~(np.isnan(expected) & np.isnan(actual))
    if not differs.any():
        return None, None
    first = tuple(int(index) for index in np.argwhere(differs)[0])
    complaint = (
        f"{np.count_nonzero(differs)} of {differs.size} values differ; "
        f"the first, at {list(first)}, was {expected[first]} and is {actual[first]}"
    )
    return complaint, _difference(expected, differs)


def _difference(expected: Array, differs: Array) -> Array | None:
    """Red where they differ, and elsewhere a dim grey copy. The pictures of a batch stand one below another."""
    if expected.ndim < 2:
        return None
    if expected.ndim > 2 and expected.shape[-1] <= 4:
        expected, differs = expected[..., min(1, expected.shape[-1] - 1)], differs.any(axis=-1)
    width = expected.shape[-1]
    levels = np.nan_to_num(np.abs(expected).astype(np.float64), posinf=0).reshape(-1, width)
    picture = np.repeat((levels / (levels.max() or 1) * 85).astype(np.uint8)[..., None], 3, axis=2)
    picture[differs.reshape(-1, width)] = (255, 0, 0)
    return picture
