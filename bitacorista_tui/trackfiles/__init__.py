"""Project memory as Markdown files in the user's repository, in the format of bitacora-cli. No store is used.

`project.Project` is the way in: it finds, reads and edits a tree. `track.Track` is one parsed file.
"""
