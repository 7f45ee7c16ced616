"""What was lately learned about each sender, as small numbers in the model's table."""

from hamwise_trainer.features.extract import SLOT_BITS, SLOTS
from hamwise_trainer.features.sender import Sender
from hamwise_trainer.model.learning import Taught
from hamwise_trainer.model.personal import NOTES, PersonalModel

# Corrections in a row that decide a sender's mail. Two slips in a row happen, so spam takes three.
SPAM_STREAK, GOOD_STREAK = 3, -2


def note(model: PersonalModel, taught: Taught) -> None:
    run = streak(model, taught.sender)
    if taught.spam:
        run = min(max(run, 0) + (not taught.weak), SPAM_STREAK)
        _write(model, taught.sender.site, not taught.essential)
    else:
        run = max(min(run, 0) - (not taught.weak), GOOD_STREAK)
    _write(model, taught.sender.address, run)


def streak(model: PersonalModel, sender: Sender) -> int:
    """How many of this address's messages in a row were marked as spam, or, below zero, as good."""
    return _read(model, sender.address)


def only_advertised(model: PersonalModel, sender: Sender) -> bool:
    """Whether this site's latest spam was something other than a receipt or a code."""
    return bool(_read(model, sender.site))


def _write(model: PersonalModel, key: int, value: int) -> None:
    if key and value != _read(model, key):
        model.table[NOTES, key % SLOTS] = _origin(key) + value
        model.changed[key % SLOTS] = True


def _read(model: PersonalModel, key: int) -> int:
    value = model.table.item(NOTES, key % SLOTS) - _origin(key)
    return int(value) if key and value.is_integer() and GOOD_STREAK <= value <= SPAM_STREAK else 0


def _origin(key: int) -> float:
    """The hash's other bits tell this key from others in its slot; the half, from `copies`' whole numbers."""
    return 8 * (key >> SLOT_BITS) + 0.5
