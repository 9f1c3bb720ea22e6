"""Shaders that draw into NumPy arrays."""

from __future__ import annotations

import functools
import math
import os
import re
from collections.abc import Iterable, Mapping
from numbers import Integral, Real
from typing import Literal, Union, final

from numpy.typing import ArrayLike, DTypeLike

from . import _arrays, _native
from ._arrays import Array
from ._native import Device

Path = Union[str, "os.PathLike[str]"]

_NOTEBOOK_SIZE = (640, 360)
_LAST_FRAME = 2**31 - 1


@functools.cache
def _default_device() -> Device:
    return Device()


@final
class Shader:
    """A shader that colours a whole picture: Shadertoy's, glslViewer's, a GL transition or plain GLSL.

    It is compiled once. Threads may share it, and a forked child may go on using it.
    """

    __module__ = "lanepipe"

    def __init__(
        self,
        text: str,
        *,
        defines: Mapping[str, str | float] | None = None,
        include_dirs: Iterable[Path] = (),
        alpha: bool = False,
        device: Device | None = None,
    ) -> None:
        """Compiles GLSL text. `alpha` keeps `mainImage`'s alpha, where Shadertoy has 1."""
        if not isinstance(text, str) or re.fullmatch(r"[^\n;#]+\.\w+", text):
            raise TypeError(f"Shader takes GLSL text, not {text!r:.60}; Shader.load takes a file")
        self._compile(("<shader>", text), defines, include_dirs, alpha, device)

    @classmethod
    def load(
        cls,
        path: Path,
        *,
        defines: Mapping[str, str | float] | None = None,
        include_dirs: Iterable[Path] = (),
        alpha: bool = False,
        device: Device | None = None,
    ) -> Shader:
        """Compiles a file: GLSL, or a Shadertoy project if its name ends in `.json`."""
        shader = cls.__new__(cls)
        shader._compile(os.fspath(path), defines, include_dirs, alpha, device)
        return shader

    def _compile(
        self,
        origin: tuple[str, str] | str,
        defines: Mapping[str, str | float] | None,
        include_dirs: Iterable[Path],
        alpha: bool,
        device: Device | None,
    ) -> None:
        if isinstance(include_dirs, (str, os.PathLike)):
            raise TypeError("include_dirs must be a list of folders, not one folder")
        if device is not None and not isinstance(device, Device):
            raise TypeError(f"device must be a lanepipe.Device, not {device!r:.60}")
        macros = [(name, str(int(body) if isinstance(body, bool) else body)) for name, body in (defines or {}).items()]
        self._native = _native.Shader(device or _default_device(), origin, macros, list(include_dirs), alpha)

    @property
    def warnings(self) -> list[str]:
        """What the compiler let pass, and each sampler that still has no texture."""
        return self._native.warnings()

    def set(
        self,
        name: str,
        value: ArrayLike,
        *,
        filter: Literal["nearest", "linear", "mipmap"] | None = None,
        wrap: Literal["repeat", "clamp", "mirror"] | None = None,
    ) -> None:
        """Sets a uniform, or a part of one such as `lights[1].color`. The value is copied.

        A sampler takes an array of uint8, uint16 or float32, of shape (height, width) or (height, width, channels),
        with the top row first. `filter` and `wrap` are for samplers, and default to the dialect's.
        """
        self._native.set(name, self._convert(name, value, filter, wrap))

    def _convert(
        self, name: str, value: ArrayLike, filter: str | None = None, wrap: str | None = None
    ) -> bytes | _native.Texture:
        if not isinstance(name, str):
            raise TypeError(f"a uniform's name must be a str, not {name!r:.60}")
        if self._native.has_sampler(name):
            return _arrays.texture(name, value, filter, wrap)
        if filter is not None or wrap is not None:
            raise ValueError(f"`{name}` is not a sampler of this shader, so it takes no filter or wrap")
        return _arrays.numbers(name, value)

    def render(
        self,
        size: tuple[int, int] | None = None,
        *,
        time: float = 0.0,
        frame: int = 0,
        fps: float = 60.0,
        dtype: DTypeLike | None = None,
        out: Array | None = None,
    ) -> Array:
        """Draws a picture of `size`, which is (width, height), or into `out`.

        The result is RGBA with the top row first, of shape (height, width, 4). It is uint8 by default, or uint16, or
        float32 for the shader's own values. The shader's clock shows `time + frame / fps`.
        """
        out = _arrays.target((), size, dtype, out)
        _arrays.fill(out, functools.partial(self._native.render, _moment(out, time, frame, fps)))
        return out

    def render_batch(
        self,
        parameters: Iterable[Mapping[str, ArrayLike]],
        size: tuple[int, int] | None = None,
        *,
        time: float = 0.0,
        frame: int = 0,
        fps: float = 60.0,
        dtype: DTypeLike | None = None,
        out: Array | None = None,
    ) -> Array:
        """Draws a picture for each mapping of names to values, into an array of shape (count, height, width, 4).

        Each is what `set` and then `render` would give on a new copy of this shader, which stays as it is.
        """
        sets = [self._convert_all(number, values) for number, values in enumerate(parameters)]
        out = _arrays.target((len(sets),), size, dtype, out)
        _arrays.fill(out, functools.partial(self._native.render_batch, sets, _moment(out, time, frame, fps)))
        return out

    def _convert_all(self, number: int, values: Mapping[str, ArrayLike]) -> list[tuple[str, bytes | _native.Texture]]:
        if not isinstance(values, Mapping):
            raise TypeError(f"parameters[{number}] must be a dict of names and values, not {values!r:.60}")
        try:
            return [(name, self._convert(name, value)) for name, value in values.items()]
        except (TypeError, ValueError) as error:
            kind = TypeError if isinstance(error, TypeError) else ValueError
            raise kind(f"parameters[{number}]: {error}") from None

    def _repr_png_(self) -> bytes:
        # A batch leaves the shader's buffers alone.
        return _arrays.to_png(self.render_batch([{}], _NOTEBOOK_SIZE)[0])


def _moment(out: Array, time: float, frame: int, fps: float) -> tuple[int, int, float, int, float]:
    for name, number, kind in (("time", time, Real), ("frame", frame, Integral), ("fps", fps, Real)):
        if not isinstance(number, kind):
            raise TypeError(f"{name} must be a {'whole ' if kind is Integral else ''}number, not {number!r:.60}")
    if not math.isfinite(time):
        raise ValueError(f"time must be finite, not {time}")
    if not 0 <= frame <= _LAST_FRAME:
        raise ValueError(f"frame must be from 0 to {_LAST_FRAME}, not {frame}")
    if not 0 < fps < math.inf:
        raise ValueError(f"fps must be positive, not {fps}")
    return out.shape[-2], out.shape[-3], time, frame, fps
