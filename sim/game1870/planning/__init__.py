"""What the map offers a corporation: ways, projects and builds, quick enough for any bot."""
