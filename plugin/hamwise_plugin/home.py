"""The one folder that holds all of a user's data."""

import os
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path
from typing import TYPE_CHECKING

from hamwise_plugin.files import explaining, replacing
from hamwise_plugin.settings import Settings
from hamwise_plugin.settings_file import dump_settings, parse_settings
from hamwise_trainer.errors import HamwiseError

if TYPE_CHECKING:
    from hamwise_trainer import SpamFilter

_LOCK_SECONDS = 10  # a change of settings holds the lock for milliseconds


@dataclass(frozen=True, slots=True)
class Home:
    """Cheap to make and safe to share between threads. Making one creates its folder, private to the user."""

    folder: Path

    def __post_init__(self) -> None:
        with explaining(f"keep Hamwise's data in {self.folder}"):
            self.folder.mkdir(mode=0o700, parents=True, exist_ok=True)

    @classmethod
    def default(cls) -> "Home":
        if chosen := os.environ.get("HAMWISE_HOME"):
            return cls(Path(chosen).expanduser().absolute())
        import platformdirs

        return cls(platformdirs.user_data_path("hamwise", appauthor=False))

    @property
    def model_path(self) -> Path:
        return self.folder / "model.sqlite"

    @property
    def state_path(self) -> Path:
        return self.folder / "state.sqlite"

    @property
    def settings_path(self) -> Path:
        return self.folder / "settings.json"

    def open_filter(self) -> "SpamFilter":
        """The user's filter, with the thresholds of their caution setting."""
        from hamwise_trainer import SpamFilter

        return SpamFilter.open(self.model_path, thresholds=self.settings().thresholds)

    def settings(self) -> Settings:
        """The settings as they are on disk now."""
        with explaining(f"read {self.settings_path}"):
            try:
                return parse_settings(self.settings_path.read_bytes(), str(self.settings_path))
            except FileNotFoundError:
                return Settings()

    def update_settings(self, change: Callable[[Settings], Settings]) -> Settings:
        """Read, change and write under a lock, so that no other thread's or process's change is lost."""
        import filelock

        with explaining(f"write {self.settings_path}"):
            try:
                with filelock.FileLock(self.folder / "settings.lock", timeout=_LOCK_SECONDS, mode=0o600):
                    settings = change(self.settings())
                    data = dump_settings(settings)
                    with replacing(self.settings_path) as file:
                        file.write(data)
            except filelock.Timeout as error:
                raise HamwiseError("Another Hamwise is changing the settings. Try again.") from error
        return settings

    def save_settings(self, settings: Settings) -> None:
        """Replace all settings. To change one of them, use `update_settings`."""
        self.update_settings(lambda _: settings)
