from __future__ import annotations

import os
from typing import Literal, NoReturn, final

import numpy as np
from numpy.typing import NDArray

_Path = str | os.PathLike[str]
_Moment = tuple[int, int, float, int, float]
_Shape = tuple[int, int, int]

__version__: str
LONGEST_SIDE: int


@final
class Device:
    def __new__(
        cls,
        *,
        threads: int | None = None,
        backend: Literal["auto", "llvm", "cranelift", "interp"] = "auto",
        fma: bool = True,
        timeout: float | None = None,
    ) -> Device: ...


@final
class Texture:
    def __new__(
        cls, texels: bytes, size: tuple[int, int], dtype: str, filter: str | None, wrap: str | None
    ) -> Texture: ...


@final
class Shader:
    def __new__(
        cls,
        device: Device,
        origin: tuple[str, str] | _Path,
        defines: list[tuple[str, str]],
        include_dirs: list[_Path],
        alpha: bool,
    ) -> Shader: ...
    def warnings(self) -> list[str]: ...
    def has_sampler(self, name: str) -> bool: ...
    def set(self, name: str, value: bytes | Texture) -> None: ...
    def render(self, moment: _Moment, dtype: str, out: NDArray[np.uint8]) -> None: ...

    def render_batch(
        self, parameters: list[list[tuple[str, bytes | Texture]]], moment: _Moment, dtype: str, out: NDArray[np.uint8]
    ) -> None: ...


def main(arguments: list[str], driver_folder: str) -> NoReturn: ...
def selection(driver_folder: str) -> tuple[list[tuple[str, str]], str, list[str]]: ...
def encode_png(samples: bytes, shape: _Shape) -> bytes: ...
def decode_png(file: bytes) -> tuple[bytes, _Shape, int]: ...
