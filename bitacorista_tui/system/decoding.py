"""Bytes to text. Every text file, and standard input, comes through here."""

import os


def decode(data: bytes) -> str:
    return data.decode("utf-8-sig", "replace")


def read_text(path: str | os.PathLike[str]) -> str:
    with open(path, "rb") as file:
        return decode(file.read())
