"""PyInstaller's recipe, for Linux, Windows and macOS. `build.py` runs it."""

import sys
from pathlib import Path

from PyInstaller.utils.hooks import collect_data_files, collect_submodules, copy_metadata
from PySide6.QtGui import QImageReader
from PySide6.QtCore import QSize

sys.path.insert(0, SPECPATH)
import contents
from notices import find_unlicensed, format_notices

import bngui
from bngui.desktop.registration import FILE_TYPES

root, work = Path(SPECPATH).parent, Path(workpath)


def render_icon(suffix, pixels):
    reader = QImageReader(str(root / "resources/icons/bngui.svg"))
    reader.setScaledSize(QSize(pixels, pixels))
    if not reader.read().save(path := str(work / f"bngui.{suffix}")):
        sys.exit(f"Qt could not write {path}")
    return path


def build_version_info():
    from PyInstaller.utils.win32 import versioninfo as info

    numbers = (*map(int, bngui.__version__.split(".")), 0)
    texts = {"ProductName": "bngui", "FileDescription": "bngui", "ProductVersion": bngui.__version__}
    table = info.StringTable("040904B0", [info.StringStruct(*item) for item in texts.items()])
    return info.VSVersionInfo(
        info.FixedFileInfo(filevers=numbers, prodvers=numbers),
        [info.StringFileInfo([table]), info.VarFileInfo([info.VarStruct("Translation", [1033, 1200])])],
    )


analysis = Analysis(
    [str(root / "packaging/app.py")],
    pathex=[str(root)],
    hiddenimports=collect_submodules("bngui"),  # formats and public names are imported by name
    datas=[
        (str(root / "resources"), "bngui/resources"),
        *copy_metadata("fast-sugiyama"),
        *(file for name in ("ziamath", "ziafont", "latex2mathml") for file in collect_data_files(name)),
    ],
    excludes=contents.list_excluded_modules(),
)
binaries, datas = contents.prune_entries(analysis.binaries, analysis.datas)
if sys.platform == "linux" and (unlicensed := find_unlicensed([*binaries, *datas, *analysis.pure])):
    sys.exit(
        f"Cannot build the app: no licence text for {', '.join(unlicensed)}. "
        "Add an entry to packaging/licences/components.toml, or exclude it in packaging/contents.py."
    )
(licences := work / "THIRD-PARTY-NOTICES.txt").write_text(format_notices(binaries), encoding="utf-8")
datas.append((f"bngui/resources/{licences.name}", str(licences), "DATA"))
windows = {"icon": render_icon("ico", 256), "version": build_version_info()} if sys.platform == "win32" else {}
program = EXE(
    PYZ(analysis.pure), analysis.scripts, exclude_binaries=True, name="bngui", console=False, upx=False, **windows
)
bundle_directory = COLLECT(program, binaries, datas, name="bngui", upx=False)
if sys.platform == "darwin":
    types = [
        {"CFBundleTypeName": name, "CFBundleTypeExtensions": [suffix], "CFBundleTypeRole": "Editor"}
        for suffix, name in FILE_TYPES.items()
    ]
    BUNDLE(
        bundle_directory,
        name="bngui.app",
        icon=render_icon("icns", 512),
        version=bngui.__version__,
        info_plist={"CFBundleDocumentTypes": types, "NSHighResolutionCapable": True},
    )
