"""Why a message got its verdict: its tinted text, one sentence, and a chart of the clues."""

from hamwise_desktop.window.why.view import ExplanationView

__all__ = ["ExplanationView"]
