"""Having the person's own assistant write the logbook, with nothing taken on trust."""
