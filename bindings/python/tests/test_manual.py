"""The code of the manual, the docstrings and the notebook runs."""

import doctest
import re
from pathlib import Path
from typing import Any

import keygrid
import nbformat
import pytest
from common import ROOT
from nbclient import NotebookClient


def test_the_manual(monkeypatch: pytest.MonkeyPatch) -> None:
    monkeypatch.chdir(ROOT)
    page = Path("docs/python.md").read_text()
    blocks = re.findall(r"^```python\n(.*?)^```", page, re.DOTALL | re.MULTILINE)
    assert len(blocks) >= 5
    names: dict[str, Any] = {}
    for block in blocks:
        exec(block, names)


def test_the_docstring() -> None:
    result = doctest.testmod(keygrid)
    assert result.attempted > 0 == result.failed


def test_the_notebook_draws_dungeons() -> None:
    notebook = nbformat.read(ROOT / "examples/dungeons.ipynb", as_version=4)
    NotebookClient(notebook, timeout=300, startup_timeout=300).execute()
    outputs = [output for cell in notebook.cells for output in cell.get("outputs", [])]
    assert sum("image/svg+xml" in output.get("data", {}) for output in outputs) >= 4
