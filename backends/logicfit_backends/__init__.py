"""The backends that ship with logicfit. Each is an ordinary plugin."""
