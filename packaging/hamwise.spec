"""The bundle for Linux, macOS and Windows. docs/install.md says how to build it."""

import shutil
import sys
from importlib.metadata import version
from pathlib import Path

from PyInstaller.building.api import COLLECT, EXE, PYZ
from PyInstaller.building.build_main import Analysis
from PyInstaller.building.osx import BUNDLE
from PyInstaller.config import CONF
from PyInstaller.utils.hooks import collect_data_files, collect_submodules, copy_metadata
from PySide6.QtCore import QSize
from PySide6.QtGui import QImageReader

HERE = Path(CONF["specpath"])
APP_ICON = HERE.parent / "resources/hamwise_resources/icons/hamwise.svg"
PACKAGES = ["hamwise_desktop", "hamwise_plugin", "hamwise_resources", "hamwise_trainer"]


def raster_icon():
    """PyInstaller makes the .ico or .icns from a PNG. A Linux program holds no icon."""
    if sys.platform == "linux":
        return None
    reader = QImageReader(str(APP_ICON))
    reader.setScaledSize(QSize(1024, 1024))
    path = str(Path(CONF["workpath"], "hamwise.png"))
    if not reader.read().save(path):
        raise SystemExit(f"Cannot draw {APP_ICON}: {reader.errorString()}")
    return path


def program(name, console):
    return EXE(archive, analysis.scripts, exclude_binaries=True, name=name, console=console, icon=icon)


analysis = Analysis(
    [str(HERE / "launch.py")],
    # Subcommands are imported by name, and isal's compiled modules import each other unseen.
    hiddenimports=[module for package in [*PACKAGES, "isal"] for module in collect_submodules(package)],
    hooksconfig={"matplotlib": {"backends": ["Agg", "SVG"]}},
    # The metadata carries every library's licence, and imapclient and keyring read theirs when imported.
    datas=[
        *copy_metadata("hamwise", recursive=True),
        *(file for package in [*PACKAGES, "wordcloud"] for file in collect_data_files(package)),
    ],
    excludes=["readline", "tkinter"],  # GNU readline's licence would bind the whole bundle
)
# A copy of this machine's GTK would load another machine's themes and modules. Qt does without it.
analysis.binaries = [entry for entry in analysis.binaries if "gtk" not in Path(entry[0]).name]
archive = PYZ(analysis.pure)
icon = raster_icon()

# A Windows program has either a console or none, so the command and the window are two programs there.
programs = [program("hamwise", console=sys.platform != "darwin")]
if sys.platform == "win32":
    programs.append(program("hamwise-window", console=False))
folder = COLLECT(*programs, analysis.binaries, analysis.datas, name="hamwise")

if sys.platform == "darwin":
    BUNDLE(
        folder,
        name="Hamwise.app",
        icon=icon,
        bundle_identifier="org.hamwise.Hamwise",
        version=version("hamwise"),
    )
elif sys.platform == "linux":
    shutil.copytree(HERE / "linux/share", Path(folder.name, "share"))
