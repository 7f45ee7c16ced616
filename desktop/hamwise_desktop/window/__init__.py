"""The window and the tray. `app` wires them together, and each package uses only those after it.

shell    the main window, sidebar, notices and tray
screens  what the sidebar leads to
mail     the reading pane and correcting, which several screens share
why      a verdict explained: tinted text, a sentence and a chart
session  background threads, the only way to the user's data
widgets  parts that know nothing of the session, in the colours of `theme`
"""
