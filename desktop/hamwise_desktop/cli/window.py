"""The commands that open the window: no command at all, and `demo`."""

import gc
import os
import sys
from argparse import ArgumentParser, Namespace
from ctypes import CDLL
from importlib import import_module

from hamwise_plugin.home import Home
from hamwise_trainer.errors import HamwiseError


def define_demo(parser: ArgumentParser) -> None:
    parser.set_defaults(run=open_demo)


def open_window(arguments: Namespace) -> int:
    _prepare()
    from hamwise_desktop.window.app import run

    return run(Home.default(), background=arguments.background)


def open_demo(arguments: Namespace) -> int:
    _prepare()
    from hamwise_desktop.window.app import run_demo

    return run_demo()


def _prepare() -> None:
    gc.disable()  # until the window is built: it would only search modules, for a tenth of the start-up
    _check_qt()


def _check_qt() -> None:
    """Qt aborts the process when it has no screen or lacks a library, so look before it starts."""
    if sys.platform != "linux" or os.environ.get("QT_QPA_PLATFORM"):
        return
    wayland = os.environ.get("WAYLAND_DISPLAY")
    if not (wayland or os.environ.get("DISPLAY")):
        raise HamwiseError(
            "There is no screen to open the window on. 'hamwise --help' lists the commands that need none."
        )
    try:
        from PySide6.QtCore import QLibraryInfo

        import_module("PySide6.QtWidgets")
        if not wayland:
            CDLL(f"{QLibraryInfo.path(QLibraryInfo.LibraryPath.PluginsPath)}/platforms/libqxcb.so")
    except (ImportError, OSError) as error:
        raise HamwiseError(
            f"The window needs a system library ({error}). Install it; docs/install.md lists the packages."
        ) from error
