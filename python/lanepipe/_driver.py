"""Selects the OpenGL driver in a process that is already running."""

import ctypes
import os
import sys
import warnings

from . import _native

# Not in the package, which would seem to outlive `pip uninstall` for the small libraries that are written beside it.
FOLDER = os.path.join(os.path.dirname(os.path.dirname(os.path.abspath(__file__))), "lanepipe.libs")

# Modules that read a variable once, as they are imported.
_READERS = {"MUJOCO_GL": "mujoco", "PYOPENGL_PLATFORM": "OpenGL.platform"}
_ADVICE = "Call lanepipe.use() before other imports (in a notebook, restart the kernel first), or use `lanepipe run`."


def use() -> None:
    """Puts this process, and those that it starts, on lanepipe's OpenGL driver, as `lanepipe run` does.

    Call it before importing what draws. It raises RuntimeError, and changes nothing, if another OpenGL is loaded.
    """
    variables, preload, sonames = _native.selection(FOLDER)
    others = [soname for soname in sonames if _is_anothers(soname)]
    if others:
        raise RuntimeError(f"another OpenGL is already loaded in this process: {', '.join(others)}. {_ADVICE}")
    for name, _ in variables:
        if _READERS.get(name) in sys.modules:
            warnings.warn(f"{_READERS[name]} is already imported, and will not see {name}. {_ADVICE}", stacklevel=2)
    # The loader read LD_LIBRARY_PATH only as the process began, but it prefers a library that is loaded already.
    ctypes.CDLL(preload)
    os.environ.update(variables)


def _is_anothers(soname: str) -> bool:
    try:
        library = ctypes.CDLL(soname, os.RTLD_NOLOAD)
    except OSError:
        return False
    # No other library is both a libglvnd vendor and OSMesa.
    return not (hasattr(library, "__egl_Main") and hasattr(library, "OSMesaCreateContext"))
