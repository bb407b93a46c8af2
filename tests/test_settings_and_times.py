from datetime import datetime
from pathlib import Path

import pytest

from bitacorista_tui.system import folders, settings
from bitacorista_tui.system.times import DAY, parse_duration, parse_moment


def write_settings(data):
    folders.make_private(folders.home())
    Path(settings.path()).write_bytes(data)


def test_a_file_saved_on_windows_reads_the_same_and_keeps_its_comments():
    write_settings(b'\xef\xbb\xbf# mine\r\n\r\nlanguage = "es"\r\n')
    settings.save(reconsider=True)
    assert settings.load() == settings.Settings(language="es", reconsider=True)
    assert "# mine" in Path(settings.path()).read_text()


@pytest.mark.parametrize(
    ("text", "cause"),
    [(b"language = es", "Line 1"), (b'lenguage = "es"', "lenguage"), (b'fact_budget = "x"', "whole number")],
)
def test_a_bad_line_is_named_costs_only_itself_and_can_be_mended(text, cause, run):
    write_settings(text + b"\nreconsider = true\n")
    assert settings.load() == settings.Settings(reconsider=True)
    assert cause in run("entries").stderr
    run("config", "--mend")
    assert (settings.problems(), settings.load().reconsider) == ([], True)
    assert f"# {text.decode()}" in Path(settings.path()).read_text()


@pytest.mark.parametrize(
    ("typed", "seconds"),
    [("90s", 90), ("30m", 1800), ("2 Weeks", 14 * DAY), ("3 días", 3 * DAY), ("7", 7 * DAY), ("1 month", 30 * DAY)],
)
def test_durations(typed, seconds):
    assert parse_duration(typed) == seconds


@pytest.mark.parametrize(
    "typed", ["2026-03-01", "2026/3/1", "2026-03-01T00:00", "ayer", "24h", "1 day ago", "hace 1 día"]
)
def test_moments(typed):
    assert parse_moment(typed, datetime(2026, 3, 2).timestamp()) == datetime(2026, 3, 1).timestamp()


@pytest.mark.parametrize(
    ("typed", "start", "end"), [("2025", (2025, 1, 1), (2026, 1, 1)), ("2025-12", (2025, 12, 1), (2026, 1, 1))]
)
def test_a_year_or_a_month_is_a_period_and_not_an_age(typed, start, end):
    assert parse_moment(typed, 0) == datetime(*start).timestamp()
    assert parse_moment(typed, 0, end=True) == datetime(*end).timestamp()


@pytest.mark.parametrize("by_hand", [True, False])
def test_the_hooks_copy_keeps_no_removed_line(by_hand):
    settings.save(event_command="notify --key hush")
    settings.keep_parsed()
    copy = Path(folders.inside_home("cache", "settings.json"))
    assert "hush" in copy.read_text()
    if by_hand:
        Path(settings.path()).unlink()
        settings.keep_parsed()
    else:
        settings.save(event_command="")
    assert not copy.exists()
