"""The plot widgets and their gestures."""
