"""Text extraction and input names for the tests of exported files."""

import re
import shutil
import subprocess
from xml.etree import ElementTree

import pytest

from bngui.edits import nodes as node_edits

requires_latex = pytest.mark.skipif(
    not (shutil.which("pdflatex") and shutil.which("pdftotext")), reason="pdflatex is missing"
)
requires_poppler = pytest.mark.skipif(not shutil.which("pdftotext"), reason="pdftotext is missing")
SPECIAL_CHARACTER_NAME = "a_b & 50% <b>"


def extract_text(path):
    """Return the text of an SVG, PDF or LaTeX file without spaces. Compile LaTeX first."""
    if path.suffix == ".tex":
        command = ["pdflatex", "-interaction=nonstopmode", "-halt-on-error", path.name]
        result = subprocess.run(command, capture_output=True, errors="replace", timeout=100)
        assert result.returncode == 0, result.stdout[-1500:]
        assert "Overfull" not in result.stdout
    if path.suffix == ".svg":
        return "".join("".join(ElementTree.parse(path).getroot().itertext()).split())
    text = subprocess.check_output(["pdftotext", "-raw", path.with_suffix(".pdf"), "-"], text=True)
    return re.sub(r"[ \n]", "", text)


def rename_nodes(net, *names):
    """Return `net` with its first nodes renamed to `names`."""
    for node_id, name in zip(net.network.nodes, names, strict=False):
        net = node_edits.rename_node(net, node_id, name)
    return net
