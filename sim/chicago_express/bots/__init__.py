"""The built-in players. All of them run compiled."""
