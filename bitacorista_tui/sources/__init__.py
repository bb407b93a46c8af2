"""Turns transcripts into turns. Nothing here knows about the store.

`files` opens files, folders and zips; `formats` tells a format by its content; `reading` runs its reader, one module a
format; `turns` pairs the messages and gives each turn a key; `discovery` finds what a project's clients wrote.
"""
