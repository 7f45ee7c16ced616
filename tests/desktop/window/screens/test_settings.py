"""Each setting, changed in the window and seen to take effect."""

import math
from pathlib import Path

import pytest
from PySide6.QtWidgets import QAbstractButton, QScrollArea

from hamwise_plugin.home import Home
from hamwise_plugin.login_item import starts_at_login
from hamwise_plugin.safekeeping import make_backup
from hamwise_plugin.settings import Settings
from tests.support.stores import good, spam

ADDRESS = "me@example.org"


@pytest.fixture
def household(new_household):
    household = new_household()
    household.settle_in()
    return household


@pytest.fixture
def driver(open_window, household):
    driver = open_window(household.home)
    driver.go("settings")
    return driver


def examples(home):
    with home.open_filter() as spam_filter:
        return sum(spam_filter.counts()[:2])


def test_caution_is_previewed_on_history_and_saved_only_when_asked(household, open_window):
    household.user.load([wanted := good(), spam()])
    household.sync()
    limit = Settings().thresholds.spam
    household.engine.state.messages.update(
        household.record(wanted).id, first_score=math.log(limit / (1 - limit)) - 0.1
    )
    driver = open_window(household.home)
    card = driver.go("settings").caution
    assert "0 of 1\ngood messages moved" in driver.text(card)

    driver.click("Very bold")
    assert "1 of 1\ngood messages moved (1 more)" in driver.text(card)
    assert household.home.settings().caution == "balanced"
    driver.go("inbox")
    driver.go("settings")
    assert card.levels.chosen == "balanced"

    driver.button("Balanced").setFocus()
    driver.press("Left")
    driver.click("Use this setting")
    assert household.home.settings().caution == "careful"
    assert "Careful: your setting" in driver.text(card)


def test_an_account_can_only_flag_and_move_again(driver, household):
    driver.click(f"Move spam to Junk in {ADDRESS}")
    household.user.deliver(flagged := spam())
    driver.until(lambda: household.engine.state.messages.select("left_alone = 'flag_only'"))
    assert household.where(flagged) == ["inbox"]
    driver.click(f"Move spam to Junk in {ADDRESS}")
    household.user.deliver(moved := spam())
    driver.until(lambda: household.where(moved) == ["junk"])


def test_the_junk_folder_is_chosen_from_those_that_exist(driver, household):
    for part in ("cur", "new", "tmp"):
        (household.user.root / ".Quarantine" / part).mkdir(parents=True)
    driver.click(f"Change the Junk folder of {ADDRESS}")
    folders = driver.dialog.folders
    assert {folders.itemData(at) for at in range(folders.count())} == {"", "Junk", "Quarantine"}
    folders.setCurrentText("Quarantine")
    driver.click("Use this folder")
    assert household.home.settings().accounts[0].junk_folder == "Quarantine"


def test_senders_are_allowed_blocked_and_removed(driver, household, fill):
    fill(driver, {"Always allow": "Mum <Mum@Example.org>"})
    driver.click("Add to Always allow")
    assert household.home.settings().allow == ("mum@example.org",)
    fill(driver, {"Always block": "not a domain"})
    driver.click("Add to Always block")
    assert "is not an address or a domain" in driver.text()
    fill(driver, {"Always block": "mum@example.org"})
    driver.click("Add to Always block")
    senders = driver.window.screens["settings"].senders
    assert (senders.allowed.list.count(), senders.blocked.list.count()) == (0, 1)

    senders.blocked.list.setCurrentRow(0)
    driver.click("Remove from Always block")
    assert household.home.settings().block == ()
    driver.click("Undo")
    assert household.home.settings().block == ("mum@example.org",)


def test_the_switches_and_the_addon(driver, household):
    driver.click("Bring back “Probably not spam” by itself")
    assert household.home.settings().restore_automatically
    for expected in (True, False):
        driver.click("Start Hamwise when I log in")
        assert starts_at_login() is expected
    driver.click("Set up the Thunderbird add-on")
    assert Path(driver.text(driver.dialog).splitlines()[-1]).is_file()


def test_signing_in_again(open_window, mail_user, fill, tmp_path):
    home = Home(tmp_path / "data")
    home.save_settings(Settings((mail_user.account(password_command=""),)))
    driver = open_window(home)
    driver.go("settings")
    driver.click(f"Sign in to {mail_user.address} again")
    fill(driver, {"Password": mail_user.password})
    driver.click("Sign in")
    driver.until(lambda: driver.session.statuses[0].condition == "watching")


def test_removing_an_account_asks_first_and_leaves_its_mail(driver, household):
    driver.click(f"Remove {ADDRESS}")
    driver.click("Cancel")
    assert household.home.settings().accounts
    driver.click(f"Remove {ADDRESS}")
    driver.click("Remove")
    assert "No account yet" in driver.text()
    assert examples(household.home) == 0
    assert len(household.user.messages()) == 30


def test_back_up_erase_everything_and_restore(driver, household, pick, tmp_path):
    home = household.home
    household.engine.close()
    driver.click("Start Hamwise when I log in")
    driver.click("Back up…")
    pick(driver, tmp_path / "backup.zip")
    driver.until(lambda: "Saved a backup" in driver.toast)

    driver.click("Erase everything…")
    driver.click("Erase everything")
    driver.until(lambda: "Welcome to Hamwise" in driver.text())
    assert (home.settings(), examples(home), starts_at_login()) == (Settings(), 0, False)
    assert len(household.user.messages()) == 30

    driver.go("settings")
    driver.click("Restore…")
    pick(driver, tmp_path / "backup.zip")
    driver.click("Restore")
    driver.until(lambda: driver.session.settings.accounts)
    assert examples(home) == 60


def test_a_file_that_is_no_backup_changes_nothing(driver, household, pick, tmp_path):
    household.engine.close()
    (tmp_path / "notes.zip").write_text("notes")
    driver.click("Restore…")
    pick(driver, tmp_path / "notes.zip")
    driver.click("Restore", settle=False)
    driver.until(lambda: "notes.zip" in driver.toast)
    assert examples(household.home) == 60


@pytest.mark.parametrize(("answer", "kept"), [("Leave it out", False), ("Keep it", True)])
def test_a_backups_password_command_is_kept_only_with_consent(fresh, mail_user, pick, tmp_path, answer, kept):
    (tmp_path / "secret").write_text(mail_user.password)
    account = mail_user.account(password_command=f"cat {tmp_path / 'secret'}")
    (other := Home(tmp_path / "other")).save_settings(Settings((account,)))
    make_backup(other, tmp_path / "backup.zip")
    fresh.go("settings")
    fresh.click("Restore…")
    pick(fresh, tmp_path / "backup.zip")
    fresh.click("Restore", settle=False)
    fresh.until(lambda: fresh.button(answer))
    assert account.password_command in fresh.text(fresh.dialog)
    fresh.click(answer, settle=False)
    fresh.until(lambda: fresh.session.settings.accounts)
    assert bool(fresh.session.settings.accounts[0].password_command) is kept


def test_the_demo_reaches_nothing_outside_itself(demo):
    page = demo.go("settings")
    for name in (
        *("Start Hamwise when I log in", "Set up the Thunderbird add-on", "Add an account"),
        *("Back up…", "Restore…", "Erase everything…", "Remove robin@postbox.example"),
    ):
        assert not demo.button(name, page)
        assert name in [one.accessibleName() for one in demo.shown(QAbstractButton, page)]
    assert "This is the demo" in demo.text(demo.go("add_account"))


def test_the_forgery_check_takes_a_name_or_a_whole_header(driver, household, fill):
    assert "Off, as Hamwise" in driver.text()
    for typed, saved in (
        ("MX.example.org", "mx.example.org"),
        ("", ""),
        ("Authentication-Results: in.example.org; dkim=pass header.d=x.example", "in.example.org"),
        ("spf=pass (sender is known)", "in.example.org"),
    ):
        driver.click(f"Change the forgery check of {ADDRESS}")
        fill(driver, {"Name of the checking server": typed})
        driver.click("Save")
        assert household.home.settings().account(ADDRESS).authserv_id == saved
    assert "Give one name" in driver.text(driver.dialog)


def test_the_page_scrolls_by_key(driver):
    driver.press("PgDown")
    assert driver.window.screens["settings"].findChild(QScrollArea).verticalScrollBar().value() > 0
