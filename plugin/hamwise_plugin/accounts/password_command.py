"""A password printed by the user's own command, such as `pass show mail`."""

import subprocess

from hamwise_plugin.accounts.errors import NeedsSignIn, quoted
from hamwise_trainer.reading.decoding import decode_text

TIMEOUT_SECONDS = 120  # long enough to type a passphrase or touch a key


def run_password_command(command: str) -> str:
    """The first line printed. No error repeats the command or its output: either may hold the password."""
    try:
        result = subprocess.run(
            command, shell=True, stdin=subprocess.DEVNULL, capture_output=True, timeout=TIMEOUT_SECONDS
        )
    except subprocess.TimeoutExpired:
        raise NeedsSignIn(f"The password command did not finish in {TIMEOUT_SECONDS} seconds.") from None
    except (OSError, ValueError) as error:
        raise NeedsSignIn(f"The password command could not be started: {quoted(error)}.") from None
    if result.returncode:
        said = quoted(decode_text(result.stderr))
        raise NeedsSignIn(
            f"The password command failed with status {result.returncode}"
            + (f" ({said})" if said else "")
            + ". Check that it prints the password when you run it yourself."
        )
    if not (password := decode_text(result.stdout).partition("\n")[0].removesuffix("\r")):
        raise NeedsSignIn(
            "The password command printed nothing. It must print the password on its first line."
        )
    return password
