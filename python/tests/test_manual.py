"""The examples of docs/python.md are tests."""

import re
from pathlib import Path

from support import ROOT, python


def test_the_examples_run(tmp_path: Path) -> None:
    examples = re.findall(r"^```python\n(.*?)^```", (ROOT / "docs/python.md").read_text(), re.MULTILINE | re.DOTALL)
    (tmp_path / "examples").symlink_to(ROOT / "examples")
    (tmp_path / "test_examples.py").write_text("\n".join(examples))
    for option in ("--lanepipe-update", "--verbose"):
        assert "1 passed" in python("-m", "pytest", "test_examples.py", option, folder=tmp_path).stdout
