"""Runs the examples in a page of Markdown: `console` blocks in a shell, `python` blocks in an interpreter."""

import os
import re
import subprocess
import sys


def blocks(page, language):
    return re.findall(rf"^```{language}\n(.*?)^```", page, re.MULTILINE | re.DOTALL)


def run_shell_examples(page, locale):
    """Checks each command's exit code. Yields it with the fragments of its shown output that were not printed."""
    path = os.pathsep.join([os.path.dirname(sys.executable), os.environ["PATH"]])
    environment = {**os.environ, "PATH": path, "LANG": locale}
    for block in blocks(page, "console"):
        for command, shown in re.findall(r"^\$ ((?:.*\\\n)*.*)\n((?:(?!\$ ).*\n)*)", block, re.MULTILINE):
            done = subprocess.run(
                ["bash", "-c", command], input="", capture_output=True, encoding="utf-8", env=environment
            )
            assert done.returncode == (1 if "# exits 1" in command else 0), f"{command}\n{done.stderr}"
            printed = without_dates(done.stdout + done.stderr)
            fragments = map(str.strip, re.split(r"\n|…|\.\.\.", without_dates(shown)))
            yield command, [fragment for fragment in fragments if fragment not in printed]


def run_python_examples(page):
    return subprocess.run([sys.executable, "-c", "\n".join(blocks(page, "python"))], capture_output=True, text=True)


def without_dates(text):
    return re.sub(r"\d{4}-\d\d-\d\d(T[\d:.]+Z)?", "DATE", text)
