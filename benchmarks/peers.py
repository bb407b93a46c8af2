"""Installing and timing the tools that we compare with. Each gets its own environment."""

import json
import shutil
import subprocess
import sys
from collections.abc import Iterator
from pathlib import Path

from benchmarks.timing import Cost, message, process, query, typical

RUNS = 3
REQUIREMENTS = {"bitacorista": "bitacorista[search,embeddings]==2.5.0", "mempalace": "mempalace==3.11.*"}
MEMPALACE_MODEL = "Xenova/all-MiniLM-L6-v2"
MEMPALACE_FILES = "onnx/model.onnx config.json tokenizer.json tokenizer_config.json special_tokens_map.json vocab.txt"
TAKE_IN = """
import json, sys, bitacorista
db = bitacorista.init_db(sys.argv[1])
pairs = json.load(open(sys.argv[2]))
bitacorista.process_batch(db, [{"n": e["n"], "user_msg": e["user"], "asst_msg": e["assistant"]} for e in pairs])
"""


def install(folder: Path, python: str) -> None:
    """`python` must be able to load SQLite extensions, or bitacorista has no search."""
    for name, requirement in REQUIREMENTS.items():
        if not (folder / name / "bin" / name).exists():
            subprocess.run([python, "-m", "venv", "--without-pip", folder / name], check=True)
            pip = [sys.executable, "-m", "pip", "--python", str(folder / name / "bin" / "python")]
            subprocess.run([*pip, "install", "--quiet", requirement, "tokenizers<1"], check=True)
    if not (folder / "npm" / "node_modules").exists():
        subprocess.run(["npm", "install", "--silent", "--prefix", folder / "npm", "bitacora-cli@1.1.1"], check=True)
    if not (folder / "model" / "tokenizer.json").exists():
        subprocess.run(
            [sys.executable, Path(__file__).parent / "score" / "seed_model.py", folder / "model"], check=True
        )
    cache = folder / "home" / ".cache" / "chroma" / "onnx_models" / "all-MiniLM-L6-v2" / "onnx"
    if not (cache / "model.onnx").exists():
        hub = Path(sys.executable).with_name("hf")
        subprocess.run([hub, "download", MEMPALACE_MODEL, *MEMPALACE_FILES.split(), "--local-dir", cache], check=True)
        shutil.move(cache / "onnx" / "model.onnx", cache)


def bitacorista(folder: Path, exchanges: Path, work: Path) -> Iterator[tuple[str, Cost]]:
    """It reads no transcripts, so it is handed the exchanges ready-made."""
    programs, db = folder / "bitacorista" / "bin", work / "old.db"
    with_model = ["env", f"BITACORISTA_MODEL_DIR={folder / 'model'}"]
    tool = [*with_model, programs / "bitacorista", "--db", db]
    yield "take in", process([*with_model, programs / "python", "-c", TAKE_IN, db, exchanges])
    yield "process", typical(lambda n: process([*tool, "process", "--user", message(n)]), RUNS)
    yield "resumen", typical(lambda n: process([*tool, "resumen"]), RUNS)
    yield "buscar", typical(lambda n: process([*tool, "buscar", query(n)]), RUNS)


def mempalace(folder: Path, history: Path, work: Path) -> Iterator[tuple[str, Cost]]:
    quietly = ["env", f"HOME={folder / 'home'}", "ANONYMIZED_TELEMETRY=False", "ORT_DISABLE_TELEMETRY=1"]
    tool = [*quietly, folder / "mempalace" / "bin" / "mempalace", "--palace", work / "palace"]
    yield "mine", process([*tool, "mine", history, "--mode", "convos"])
    yield "search", typical(lambda n: process([*tool, "search", query(n)]), RUNS)
    yield "wake-up", typical(lambda n: process([*tool, "wake-up"]), RUNS)


def bitacora(folder: Path) -> Path:
    package = folder / "npm" / "node_modules" / "bitacora-cli"
    return package / str(json.loads((package / "package.json").read_text())["bin"]["bitacora"])
