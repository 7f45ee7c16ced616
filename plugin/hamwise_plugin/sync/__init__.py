"""Keeping an account filtered: observe, learn, plan, apply, and watch for more."""
