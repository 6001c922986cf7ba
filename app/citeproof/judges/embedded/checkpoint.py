"""Finds a model, downloading and converting it on first use."""

import hashlib
import json
import os
import shutil
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import huggingface_hub
from filelock import FileLock
from huggingface_hub.constants import HF_HOME
from safetensors import SafetensorError

from citeproof.judges.embedded.deberta import write_deberta
from citeproof.judges.embedded.graph import GRAPH_FILE, GRAPH_VERSION
from citeproof_core.ports import Failure

DEFAULT_MODEL = "MoritzLaurer/DeBERTa-v3-large-mnli-fever-anli-ling-wanli"
Write = Callable[[Path, dict[str, Any], Path], None]
_FILES = ("config.json", "tokenizer.json", "model.safetensors")


@dataclass(frozen=True)
class Checkpoint:
    folder: Path
    graph: Path


def prepare(model: str, on_stage: Callable[[str], None], write: Write = write_deberta) -> Checkpoint:
    """`model` is a folder, or a name on Hugging Face."""
    is_path = Path(model).expanduser().exists() or model.count("/") != 1 or model.startswith((".", "~", "/"))
    folder = Path(model).expanduser() if is_path else _download(model, on_stage)
    if missing := [name for name in _FILES if not (folder / name).is_file()]:
        raise Failure("no_model", f"{folder} is not a folder with a model: it needs {', '.join(missing)}.")
    try:
        return Checkpoint(folder, _converted(folder, on_stage, write))
    except (KeyError, ValueError, SafetensorError) as error:
        raise Failure("no_model", f"{model} is not a copy of {DEFAULT_MODEL} ({error}).") from error
    except OSError as error:
        raise Failure("no_model", f"The converted model could not be written: {error}.") from error


def is_downloaded(name: str) -> bool:
    return all(isinstance(huggingface_hub.try_to_load_from_cache(name, file), str) for file in _FILES)


def _download(name: str, on_stage: Callable[[str], None]) -> Path:
    try:
        if not is_downloaded(name):
            # A download would try for half a minute before it gave up; this asks once.
            huggingface_hub.get_hf_file_metadata(huggingface_hub.hf_hub_url(name, _FILES[0]), timeout=8)
            on_stage("downloading")
            cached = [huggingface_hub.hf_hub_download(name, file) for file in _FILES]
        else:
            cached = [str(huggingface_hub.try_to_load_from_cache(name, _FILES[-1]))]
    except Exception as error:  # the hub client lets its HTTP library's errors through
        raise Failure(
            "no_model",
            f"The model {name} could not be downloaded ({type(error).__name__}). Connect to the internet for its "
            f"first use, or copy its {', '.join(_FILES)} from Hugging Face to a folder and name that with "
            "--model or CITEPROOF_LOCAL_MODEL. Or choose another judge with --provider.",
        ) from error
    return Path(str(cached[-1])).parent


def _converted(folder: Path, on_stage: Callable[[str], None], write: Write) -> Path:
    """The graph lives beside the Hugging Face cache, so that a new CITEPROOF_HOME does not rebuild it."""
    weights = (folder / "model.safetensors").resolve()
    identity = hashlib.sha256(os.fsencode(f"{weights} {weights.stat().st_size} {weights.stat().st_mtime_ns}"))
    target = Path(HF_HOME) / "citeproof" / f"v{GRAPH_VERSION}-{identity.hexdigest()[:16]}"
    if not target.exists():
        on_stage("converting")
        with FileLock(target.with_suffix(".lock")):
            if not target.exists():
                config = json.loads((folder / "config.json").read_bytes())
                draft = target.with_suffix(".part")
                shutil.rmtree(draft, ignore_errors=True)
                draft.mkdir(parents=True)
                write(weights, config, draft)
                draft.rename(target)
    return target / GRAPH_FILE
