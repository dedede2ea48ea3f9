"""The third-party notices of the built app."""

import importlib
import sys
import sysconfig
from pathlib import Path

import pytest

pytest.importorskip("PyInstaller")

PACKAGING_DIRECTORY = Path(__file__).parents[2] / "packaging"
SITE_PACKAGES = sysconfig.get_path("purelib")


@pytest.fixture
def notices(monkeypatch):
    monkeypatch.syspath_prepend(PACKAGING_DIRECTORY)
    return importlib.import_module("notices")


def test_notices_contain_texts_that_wheels_omit(notices):
    text = " ".join(notices.format_notices([]).split())
    expected_passages = [
        "Bitstream Vera Fonts Copyright",
        "Ronie Martinez",
        "The LaTeX Project Public License",
        "Julian R Seward",
        "Stefan Krah",
        "The FreeType Project LICENSE",
        "HarfBuzz",
        "PCRE2 LICENCE",
        "paddison",
        "PyO3 Project and Contributors",
        "SIL OPEN FONT LICENSE",
    ]
    assert [passage for passage in expected_passages if passage not in text] == []


def test_components_reference_every_license_file(notices):
    referenced = {name for component in notices.load_components() for name in component.licences}
    assert {path.stem for path in (PACKAGING_DIRECTORY / "licences").glob("*.txt")} <= referenced


@pytest.mark.skipif(sys.platform != "linux", reason="only the Linux build is checked")
def test_find_unlicensed_names_unknown_libraries_fonts_and_packages(notices):
    licensed = [
        ("libbz2.so.1.0", "/opt/python/lib/libbz2.so.1.0", "BINARY"),
        ("numpy.libs/libblas.so", f"{SITE_PACKAGES}/numpy.libs/libblas.so", "BINARY"),
        ("latex2mathml", f"{SITE_PACKAGES}/latex2mathml/__init__.py", "PYMODULE"),
        ("ziafont/fonts/DejaVuSans.ttf", f"{SITE_PACKAGES}/ziafont/fonts/DejaVuSans.ttf", "DATA"),
    ]
    unlicensed = [
        ("libother.so.1", "/opt/python/lib/libother.so.1", "BINARY"),
        ("PySide6/Qt/lib/libother.so", f"{SITE_PACKAGES}/PySide6/Qt/lib/libother.so", "BINARY"),
        ("pytest", f"{SITE_PACKAGES}/pytest/__init__.py", "PYMODULE"),
        ("ziafont/fonts/Other.ttf", f"{SITE_PACKAGES}/ziafont/fonts/Other.ttf", "DATA"),
    ]
    expected = sorted(destination for destination, _, _ in unlicensed)
    assert notices.find_unlicensed(licensed + unlicensed) == expected
