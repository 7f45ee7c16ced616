"""The screens that are not lists of mail. Each is imported when first shown, to keep start-up short."""

from hamwise_desktop.window.screen import Destination, Screen
from hamwise_desktop.window.session import Session


def _add_account(session: Session, resuming: bool = False) -> Screen:
    from hamwise_desktop.window.pages.setup.screen import SetupScreen

    return SetupScreen(session, resuming=resuming)


def _insights(session: Session) -> Screen:
    from hamwise_desktop.window.pages.insights.page import InsightsPage

    return InsightsPage(session)


def _check(session: Session) -> Screen:
    from hamwise_desktop.window.pages.check.screen import CheckScreen

    return CheckScreen(session)


def _settings(session: Session) -> Screen:
    from hamwise_desktop.window.pages.settings.page import SettingsPage

    return SettingsPage(session)


PAGES: tuple[Destination, ...] = (
    Destination("add_account", "Add an account", "", _add_account),
    Destination("backtest", "The test on your mail", "", lambda session: _add_account(session, True)),
    Destination("insights", "Insights", "insights", _insights),
    Destination("check", "Check a message", "check-message", _check),
    Destination("settings", "Settings", "settings", _settings),
)
