"""Chicago Express: its rules, files and bots."""
