"""Checks users' arrays, and converts them to and from what the native module takes."""

from __future__ import annotations

import operator
from collections.abc import Callable
from typing import Any

import numpy as np
from numpy.typing import ArrayLike, DTypeLike, NDArray

from . import _native

Array = NDArray[Any]
# Fills the bytes of an array, whose type it is told by name.
Draw = Callable[[str, NDArray[np.uint8]], None]

# The types of a channel, with their names and full intensities. NumPy is slow to tell a name.
_NAMES: dict[type, str] = {np.uint8: "uint8", np.uint16: "uint16", np.float32: "float32"}
_ONES = {"uint8": 0xFF, "uint16": 0xFFFF, "float32": 1}


def _sample_name(dtype: np.dtype[Any], what: str) -> str:
    if dtype.type not in _NAMES:
        raise TypeError(f"{what} must be uint8, uint16 or float32, not {dtype}")
    return _NAMES[dtype.type]


def _array(name: str, value: ArrayLike) -> Array:
    try:
        return np.asarray(value)
    except ValueError as error:
        raise ValueError(f"the value for `{name}` is not an array: {error}") from None


def _checked_size(width: int, height: int, what: str) -> tuple[int, int]:
    if min(width, height) < 1 or max(width, height) > _native.LONGEST_SIDE:
        raise ValueError(f"{what} is {width}x{height}, but a side is from 1 to {_native.LONGEST_SIDE} pixels")
    return width, height


def numbers(name: str, value: ArrayLike) -> bytes:
    array = _array(name, value)
    if array.dtype.kind not in "biuf":
        raise TypeError(f"`{name}` takes numbers, not {value!r:.60}")
    return array.astype(np.float64).tobytes()


def texture(name: str, value: ArrayLike, filter: str | None, wrap: str | None) -> _native.Texture:
    array, what = _array(name, value), f"the texture for `{name}`"
    if array.ndim == 0:
        raise TypeError(f"{what} must be an array, not {value!r:.60}")
    dtype = _sample_name(array.dtype, what)
    if array.ndim not in (2, 3) or array.ndim == 3 and not 1 <= array.shape[2] <= 4:
        raise ValueError(f"{what} must have the shape (height, width) or (height, width, 1 to 4), not {array.shape}")
    width, height = _checked_size(array.shape[1], array.shape[0], what)
    given = np.atleast_3d(array)[::-1]
    channels = given.shape[2]
    if channels == 4:
        texels = given.astype(dtype, copy=False)
    else:
        texels = np.zeros((height, width, 4), dtype)
        texels[..., :3 if channels == 1 else channels] = given
        texels[..., 3] = _ONES[dtype]
    return _native.Texture(texels.tobytes(), (width, height), dtype, filter, wrap)


def target(count: tuple[int, ...], size: tuple[int, int] | None, dtype: DTypeLike | None, out: Array | None) -> Array:
    """The array for one picture, or for `count` of them: `out` if it fits the other arguments, or else a new one."""
    if out is None:
        if size is None:
            raise TypeError("give either a size, as (width, height), or out")
        width, height = _size(size)
        name = "uint8" if dtype is None else _sample_name(np.dtype(dtype), "dtype")
        return np.empty((*count, height, width, 4), name)

    if not isinstance(out, np.ndarray):
        raise TypeError(f"out must be a NumPy array, not {type(out).__name__}")
    _sample_name(out.dtype, "out")
    if dtype is not None and np.dtype(dtype) != out.dtype:
        raise TypeError(f"out is {out.dtype}, but dtype is {np.dtype(dtype)}")
    sides = ("height", "width") if size is None else _size(size)[::-1]
    if out.shape != (*count, *(out.shape[-3:-1] if size is None else sides), 4) or out.ndim != len(count) + 3:
        raise ValueError(f"out must have the shape ({', '.join(map(str, (*count, *sides, 4)))}), not {out.shape}")
    if not out.flags.writeable:
        raise ValueError("out is read-only")
    _checked_size(out.shape[-2], out.shape[-3], "out")
    return out


def _size(size: tuple[int, int]) -> tuple[int, int]:
    try:
        width, height = map(operator.index, size)
    except (TypeError, ValueError):
        raise TypeError(f"size must be two whole numbers, (width, height), not {size!r:.60}") from None
    return _checked_size(width, height, "size")


def fill(out: Array, draw: Draw) -> None:
    """Has `draw` fill `out`, through a copy if its memory is not plain."""
    dtype = _NAMES[out.dtype.type]
    is_plain = out.flags.carray and out.dtype.isnative
    plain = np.asarray(out) if is_plain else np.empty(out.shape, dtype)
    draw(dtype, plain.reshape(-1).view(np.uint8))
    if not is_plain:
        out[...] = plain


def fits_png(array: Array) -> bool:
    """Whether a PNG gives it back with the same type and shape."""
    is_picture = array.ndim == 2 or array.ndim == 3 and array.shape[2] in (3, 4)
    return is_picture and array.dtype in (np.uint8, np.uint16) and array.size > 0


def to_png(array: Array) -> bytes:
    height, width, channels = np.atleast_3d(array).shape
    return _native.encode_png(array.tobytes(), (height, width, channels))


def from_png(file: bytes) -> Array:
    samples, shape, sample_size = _native.decode_png(file)
    return np.frombuffer(samples, f"u{sample_size}").reshape(shape[:2] if shape[2] == 1 else shape)
