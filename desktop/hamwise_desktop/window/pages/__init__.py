"""The screens that are not lists of mail."""

from hamwise_desktop.window.screen import Destination

PAGES: tuple[Destination, ...] = ()
