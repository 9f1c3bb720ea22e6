"""The build backend: maturin's, but it first builds the OpenGL driver, since maturin builds only one library."""

from __future__ import annotations

import importlib
import json
import os
import shutil
import subprocess
from collections.abc import Mapping
from pathlib import Path

LIBRARIES = Path("python/lanepipe.libs")


class UnsupportedOperation(Exception):
    """The name by which front ends know that there is no source distribution."""


def build_wheel(
    wheel_directory: str, config_settings: Mapping[str, object] | None = None, metadata_directory: str | None = None
) -> str:
    os.environ.setdefault("CARGO_PROFILE_RELEASE_STRIP", "true")
    driver = _build_driver()
    LIBRARIES.mkdir(exist_ok=True)
    try:
        shutil.copy(driver, LIBRARIES)
        return str(importlib.import_module("maturin").build_wheel(wheel_directory, config_settings, metadata_directory))
    finally:
        shutil.rmtree(LIBRARIES)


def build_sdist(sdist_directory: str, config_settings: Mapping[str, object] | None = None) -> str:
    raise UnsupportedOperation("lanepipe builds wheels only, from its repository")


def _build_driver() -> str:
    if not shutil.which("cargo"):
        raise SystemExit("Building lanepipe needs Rust and LLVM 22: see docs/install.md.")
    # With the module beside it, their dependencies get the same features and are compiled once.
    command = "cargo build --release --locked -p lanepipe-gl-abi -p lanepipe-python".split()
    built = subprocess.run([*command, "--message-format=json-render-diagnostics"], stdout=subprocess.PIPE)
    if built.returncode != 0:
        raise SystemExit("Cargo failed. docs/install.md lists the packages that building lanepipe needs.")
    files = [file for line in built.stdout.splitlines() for file in json.loads(line).get("filenames", [])]
    return next(str(file) for file in files if file.endswith("liblanepipe_gl_abi.so"))
