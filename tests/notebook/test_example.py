"""The example notebook runs in a real kernel, and shows what its text says."""

import re
from pathlib import Path

import nbformat
import pytest
from bs4 import BeautifulSoup
from nbclient import NotebookClient

from whysquared.scene.links import from_fragment

EXAMPLE = Path(__file__).parents[2] / "docs" / "example.ipynb"


def slope_in(output):
    return float(re.search(r"^days +(\S+)", output["text/plain"], re.MULTILINE)[1].replace("−", "-"))


def test_the_notebook_runs(tmp_path, monkeypatch):
    for folder in ("IPYTHONDIR", "JUPYTER_RUNTIME_DIR", "JUPYTER_DATA_DIR"):
        monkeypatch.setenv(folder, str(tmp_path))
    notebook = nbformat.read(EXAMPLE, as_version=4)
    nbformat.validate(notebook)
    assert not any(cell.get("outputs") for cell in notebook.cells)

    NotebookClient(notebook, timeout=300, startup_timeout=300).execute(cwd=tmp_path)
    cells = [cell for cell in notebook.cells if cell.cell_type == "code"]
    assert not [output for cell in cells for output in cell.outputs if output.get("name") == "stderr"]
    shown = {cell.source.splitlines()[-1]: cell.outputs[-1].get("data") for cell in cells}

    assert slope_in(shown["gaussian"]) < 1
    assert slope_in(shown["robust"]) == pytest.approx(1.5, abs=0.15)
    assert slope_in(shown["flowering"]) == pytest.approx(0.25, abs=0.2)
    assert "log-odds of flowered" in shown["flowering"]["text/plain"]
    figure = shown["whysquared.plot(robust)"]["application/vnd.plotly.v1+json"]
    assert figure["layout"]["yaxis"]["title"]["text"] == "height"
    anchor = BeautifulSoup(shown["whysquared.link(robust)"]["text/html"], "html.parser").a
    assert from_fragment(anchor["href"].partition("#")[2]).model.noise.family == "student_t"
