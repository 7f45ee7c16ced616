"""The screens that are not lists of mail. Each is imported when first shown, to keep start-up short."""

from hamwise_desktop.window.screen import Destination, Screen
from hamwise_desktop.window.session import Session


def _add_account(session: Session) -> Screen:
    from hamwise_desktop.window.pages.setup.screen import SetupScreen

    return SetupScreen(session)


PAGES: tuple[Destination, ...] = (Destination("add_account", "Add an account", "", _add_account),)
