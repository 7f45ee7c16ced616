"""Every screen, in the sidebar's groups. Each is built when first shown, to keep start-up short."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import partial
from importlib import import_module

from hamwise_desktop.window.screens.review.screen import ReviewScreen
from hamwise_desktop.window.screens.review.views import VIEWS
from hamwise_desktop.window.screens.screen import Screen
from hamwise_desktop.window.session import Session


@dataclass(frozen=True, slots=True)
class Destination:
    """A screen that `session.go(name)` reaches."""

    name: str
    title: str
    icon: str
    build: Callable[[Session], Screen]


def _late(module: str, name: str) -> Callable[[Session], Screen]:
    """Builds the class of this name, which is not imported until then."""
    return lambda session: getattr(import_module(f"hamwise_desktop.window.screens.{module}"), name)(session)


LISTS = tuple(
    Destination(view, wording.title, wording.icon, partial(ReviewScreen, view))
    for view, wording in VIEWS.items()
)
TOOLS = (
    Destination("activity", "Activity", "activity", _late("activity", "ActivityScreen")),
    Destination("insights", "Insights", "insights", _late("insights.page", "InsightsPage")),
    Destination("check", "Check a message", "check-message", _late("check.screen", "CheckScreen")),
    Destination("settings", "Settings", "settings", _late("settings.page", "SettingsPage")),
)
SETUP = Destination("add_account", "Add an account", "plus", _late("setup.screen", "SetupScreen"))
DESTINATIONS = {place.name: place for place in (*LISTS, *TOOLS, SETUP)}
