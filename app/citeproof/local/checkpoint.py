"""Finds the entailment model, downloading and converting it on first use."""

import hashlib
import json
import os
import shutil
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path

import huggingface_hub
from filelock import FileLock
from huggingface_hub.constants import HF_HOME
from safetensors import SafetensorError, safe_open

from citeproof.local.graph import GRAPH_FILE, GRAPH_VERSION, write_graph
from citeproof_core.ports import Failure

DEFAULT_MODEL = "MoritzLaurer/DeBERTa-v3-large-mnli-fever-anli-ling-wanli"
_FINGERPRINT = "3bb5c9a02a6170eb"  # the judge's weights fit this model alone
_FILES = ("config.json", "tokenizer.json", "model.safetensors")


@dataclass(frozen=True)
class Checkpoint:
    folder: Path
    graph: Path


def prepare(model: str, on_stage: Callable[[str], None]) -> Checkpoint:
    """`model` is a folder, or a name on Hugging Face."""
    is_path = Path(model).expanduser().exists() or model.count("/") != 1 or model.startswith((".", "~", "/"))
    folder = Path(model).expanduser() if is_path else _download(model, on_stage)
    if missing := [name for name in _FILES if not (folder / name).is_file()]:
        raise Failure("no_model", f"{folder} is not a folder with a model: it needs {', '.join(missing)}.")
    try:
        return Checkpoint(folder, _converted(folder, on_stage))
    except (KeyError, ValueError, SafetensorError) as error:
        raise Failure("no_model", f"{model} is not a copy of {DEFAULT_MODEL} ({error}).") from error
    except OSError as error:
        raise Failure("no_model", f"The converted model could not be written: {error}.") from error


def _download(name: str, on_stage: Callable[[str], None]) -> Path:
    try:
        cached = [huggingface_hub.try_to_load_from_cache(name, file) for file in _FILES]
        if not all(isinstance(path, str) for path in cached):
            on_stage("downloading")
            cached = [huggingface_hub.hf_hub_download(name, file) for file in _FILES]
    except Exception as error:  # the hub client lets its HTTP library's errors through
        raise Failure(
            "no_model",
            f"The model {name} could not be downloaded ({type(error).__name__}). Connect to the internet for its "
            f"first use, or copy its {', '.join(_FILES)} from Hugging Face to a folder and name that with --model.",
        ) from error
    return Path(str(cached[-1])).parent


def _converted(folder: Path, on_stage: Callable[[str], None]) -> Path:
    """The graph lives beside the Hugging Face cache, so that a new CITEPROOF_HOME does not rebuild it."""
    weights = (folder / "model.safetensors").resolve()
    identity = hashlib.sha256(os.fsencode(f"{weights} {weights.stat().st_size} {weights.stat().st_mtime_ns}"))
    target = Path(HF_HOME) / "citeproof" / f"v{GRAPH_VERSION}-{identity.hexdigest()[:16]}"
    if not target.exists():
        on_stage("converting")
        with FileLock(target.with_suffix(".lock")):
            if not target.exists():
                config = json.loads((folder / "config.json").read_bytes())
                with safe_open(weights, "numpy") as tensors:
                    fingerprint = hashlib.sha256(tensors.get_tensor("classifier.weight").tobytes()).hexdigest()
                if not fingerprint.startswith(_FINGERPRINT):
                    raise ValueError("its classifier differs")
                draft = target.with_suffix(".part")
                shutil.rmtree(draft, ignore_errors=True)
                draft.mkdir(parents=True)
                write_graph(weights, config, draft)
                draft.rename(target)
    return target / GRAPH_FILE
