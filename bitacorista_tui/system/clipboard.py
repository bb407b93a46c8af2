"""The system clipboard."""


def copy(text: str) -> bool:
    """True only if the text can be read back from it."""
    import pyperclip

    try:
        pyperclip.copy(text)
        return bool(pyperclip.paste().split() == text.split())
    except (pyperclip.PyperclipException, OSError):
        return False


def paste() -> str | None:
    """None if there is no clipboard."""
    import pyperclip

    try:
        return str(pyperclip.paste())
    except (pyperclip.PyperclipException, OSError):
        return None


def is_available() -> bool:
    """Finds out without touching what the clipboard holds."""
    import pyperclip

    return bool(pyperclip.determine_clipboard()[0])


def terminal_request(text: str) -> str:
    """OSC 52, which asks the terminal to copy. It works over SSH, but the terminal never says whether it did."""
    from base64 import b64encode

    return f"\x1b]52;c;{b64encode(text.encode()).decode()}\a"
