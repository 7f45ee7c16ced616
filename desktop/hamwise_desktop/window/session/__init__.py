"""The threads behind the window, and the `Session` through which every screen reaches them."""

from hamwise_desktop.window.session.session import Session

__all__ = ["Session"]
