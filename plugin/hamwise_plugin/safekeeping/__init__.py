"""Backing up, restoring, repairing and erasing a whole home."""

from hamwise_plugin.safekeeping.backup import make_backup
from hamwise_plugin.safekeeping.erase import erase_everything
from hamwise_plugin.safekeeping.repair import repair
from hamwise_plugin.safekeeping.restore import restore_backup

__all__ = ["erase_everything", "make_backup", "repair", "restore_backup"]
