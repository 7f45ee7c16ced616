import pytest
from PySide6.QtWidgets import QFileDialog, QLineEdit

from hamwise_plugin.home import Home


@pytest.fixture
def fresh(open_window, tmp_path):
    """The window of someone who has never used Hamwise."""
    return open_window(Home(tmp_path / "data"))


@pytest.fixture
def fill():
    """`fill(driver, {"Password": "x"})` types into the fields in sight that have those names."""

    def type_into(driver, values):
        for name, value in values.items():
            (edit,) = (one for one in driver.shown(QLineEdit) if one.accessibleName() == name)
            edit.setText(str(value))

    return type_into


@pytest.fixture
def pick():
    """`pick(driver, path)` answers the open file chooser."""

    def answer(driver, path):
        (dialog,) = driver.shown(QFileDialog)
        dialog.findChild(QLineEdit).setText(str(path))
        dialog.accept()

    return answer
