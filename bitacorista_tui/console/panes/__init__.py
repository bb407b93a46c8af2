"""The panes of the main screen. Each has its sheet in styles/."""
