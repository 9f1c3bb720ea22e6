"""What the tests share."""

from __future__ import annotations

import os
import subprocess
import sys
from collections.abc import Mapping
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray

import lanepipe

Array = NDArray[Any]

ROOT = Path(__file__).parents[2]
ENDLESS = "uniform float end;\nvoid mainImage(out vec4 c, vec2 p) {\n  while (p.x > end) c = sin(c + 1.0);\n}"
_KEPT = ("PATH", "PYTHONPATH", "PYTHONDONTWRITEBYTECODE", "PYTEST_PLUGINS")


def toy(color: str, declarations: str = "") -> str:
    return f"{declarations}\nvoid mainImage(out vec4 c, vec2 p) {{ c = {color}; }}"


def pixel(shader: lanepipe.Shader, frame: int = 0) -> list[float]:
    return list(shader.render((1, 1), frame=frame, dtype=np.float32)[0, 0])


def environment() -> dict[str, str]:
    return {name: os.environ[name] for name in _KEPT if name in os.environ}


def python(
    *arguments: str | Path, status: int = 0, folder: Path | None = None, variables: Mapping[str, str] = {}
) -> subprocess.CompletedProcess[str]:
    """Runs another interpreter, with none of the caller's settings."""
    ended = subprocess.run(
        [sys.executable, *arguments],
        cwd=folder,
        env={**environment(), **variables},
        capture_output=True,
        text=True,
        timeout=300,
    )
    assert ended.returncode == status, ended.stdout + ended.stderr
    return ended


def command(*arguments: str | Path, status: int = 0) -> subprocess.CompletedProcess[str]:
    return python("-m", "lanepipe", *arguments, status=status)


def noise(shape: tuple[int, ...], dtype: str) -> Array:
    fractions = np.random.default_rng(7).random(shape)
    return np.asarray(fractions if dtype == "float32" else fractions * np.iinfo(dtype).max).astype(dtype)
