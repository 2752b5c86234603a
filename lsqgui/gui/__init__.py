"""The window: a controller, and views that hold no state of their own."""
