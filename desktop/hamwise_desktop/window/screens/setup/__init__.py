"""Adding an account: address, sign-in, learning, and a test on its own mail."""
