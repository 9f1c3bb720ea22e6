"""The exception that the native module raises for a shader's own faults."""

from __future__ import annotations


class ShaderError(Exception):
    """A shader was rejected, or ran past its device's timeout. The attributes place the first error, or are None."""

    __module__ = "lanepipe"

    def __init__(
        self,
        message: str,
        file: str | None = None,
        line: int | None = None,
        column: int | None = None,
        source_line: str | None = None,
    ) -> None:
        super().__init__(message)
        self.file = file
        self.line = line
        self.column = column
        self.source_line = source_line
