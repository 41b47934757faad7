"""The one driver of every title's compiled game loop."""
