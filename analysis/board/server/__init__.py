"""The web server, and the state that all its pages share."""
