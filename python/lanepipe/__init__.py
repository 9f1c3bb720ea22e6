"""OpenGL and GLSL shaders without a GPU.

`use` puts this process's OpenGL on lanepipe's driver. A `Shader` draws into NumPy arrays.
"""

import importlib
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from ._driver import use
    from ._errors import ShaderError
    from ._native import Device
    from ._shader import Shader
    from ._snapshot import Snapshot

    __version__: str

__all__ = ["Device", "Shader", "ShaderError", "Snapshot", "use"]

# The command and pytest import this package too. They should not wait for NumPy, or start its threads.
_HOMES = {
    "Device": "_native",
    "Shader": "_shader",
    "ShaderError": "_errors",
    "Snapshot": "_snapshot",
    "use": "_driver",
    "__version__": "_native",
}

if not TYPE_CHECKING:

    def __getattr__(name: str) -> object:
        if name not in _HOMES:
            raise AttributeError(f"module 'lanepipe' has no attribute '{name}'")
        globals()[name] = getattr(importlib.import_module(f".{_HOMES[name]}", __name__), name)
        return globals()[name]

    def __dir__() -> list[str]:
        return list(_HOMES)
