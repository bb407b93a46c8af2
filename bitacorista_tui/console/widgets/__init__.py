"""The building blocks that screens, panes and dialogs share."""
