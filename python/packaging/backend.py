"""The build backend: maturin's, but it first builds the OpenGL driver, since maturin builds only one library."""

from __future__ import annotations

import importlib
import json
import os
import shutil
import subprocess
from collections.abc import Mapping
from pathlib import Path
from types import ModuleType
from typing import Optional

Settings = Optional[Mapping[str, object]]

DRIVER = "liblanepipe_gl_abi.so"
LIBRARIES = Path("python/lanepipe.libs")


class UnsupportedOperation(Exception):
    """The name by which front ends know that there is no source distribution."""


def prepare_metadata_for_build_wheel(metadata_directory: str, config_settings: Settings = None) -> str:
    return str(_maturin().prepare_metadata_for_build_wheel(metadata_directory, config_settings))


def build_wheel(wheel_directory: str, config_settings: Settings = None, metadata_directory: str | None = None) -> str:
    maturin = _maturin()
    driver = _build_driver()
    LIBRARIES.mkdir(exist_ok=True)
    try:
        subprocess.run([os.environ.get("STRIP", "strip"), "-o", LIBRARIES / DRIVER, driver], check=True)
        return str(maturin.build_wheel(wheel_directory, config_settings, metadata_directory))
    finally:
        shutil.rmtree(LIBRARIES)


def build_sdist(sdist_directory: str, config_settings: Settings = None) -> str:
    raise UnsupportedOperation("lanepipe builds wheels only, from its repository")


def _maturin() -> ModuleType:
    if not shutil.which("cargo"):
        raise SystemExit("Building lanepipe needs Rust and LLVM 22: see docs/install.md.")
    os.environ["MATURIN_NO_MISSING_BUILD_BACKEND_WARNING"] = "1"
    return importlib.import_module("maturin")


def _build_driver() -> str:
    # With the module beside it, their dependencies get the same features and are compiled once.
    command = "cargo build --release --locked -p lanepipe-gl-abi -p lanepipe-python".split()
    built = subprocess.run([*command, "--message-format=json-render-diagnostics"], stdout=subprocess.PIPE)
    if built.returncode != 0:
        raise SystemExit("Cargo failed. docs/install.md lists the packages that building lanepipe needs.")
    files = [file for line in built.stdout.splitlines() for file in json.loads(line).get("filenames", [])]
    return next(str(file) for file in files if file.endswith(DRIVER))
