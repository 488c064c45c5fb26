"""Finds an encoder's files, in a folder or on the Hugging Face hub, without loading them."""

import hashlib
import json
from dataclasses import dataclass
from pathlib import Path

from huggingface_hub import errors, model_info, snapshot_download, try_to_load_from_cache
from huggingface_hub.utils import validate_repo_id

from projects.errors import Refusal, gettext_noop
from projects.progress import Progress, silent

DOWNLOADING = gettext_noop("Downloading the encoder")

WEIGHTS = "model.safetensors"
SHARD_INDEX = "model.safetensors.index.json"
WEIGHT_PATTERNS = [WEIGHTS, "model-*-of-*.safetensors"]
VOCABULARY_PATTERNS = ["tokenizer.json", "vocab.txt", "vocab.json", "*.model"]
SMALL_FILE_PATTERNS = [
    *VOCABULARY_PATTERNS,
    "config.json",
    "tokenizer_config.json",
    "special_tokens_map.json",
    "added_tokens.json",
    "merges.txt",
    SHARD_INDEX,
]
HUB_TIMEOUT_SECONDS = 15


@dataclass(frozen=True)
class EncoderFiles:
    name: str
    """The name on the hub, or the folder's absolute path."""
    revision: str
    """The hub's commit, or a checksum of the folder's files. The same revision gives the same features."""
    folder: Path


def find_encoder(name: str, revision: str | None = None, progress: Progress = silent) -> EncoderFiles:
    """With a `revision`, the very files that an earlier call found. The network is used only for what is missing."""
    try:
        folder = Path(name).expanduser()
        if folder.is_dir():
            return in_folder(folder.resolve(), revision)
    except (OSError, RuntimeError) as error:
        raise unusable(name, describe(error)) from error
    try:
        validate_repo_id(name)
    except errors.HFValidationError:
        raise unusable(name, Refusal("there is no such folder")) from None
    snapshot = already_downloaded(name, revision) or download(name, revision, progress)
    return EncoderFiles(name, snapshot.name, snapshot)


def in_folder(folder: Path, revision: str | None) -> EncoderFiles:
    if cause := what_is_missing(folder):
        raise unusable(str(folder), cause)
    checksum = hashlib.sha256()
    for path in matching(folder, SMALL_FILE_PATTERNS + WEIGHT_PATTERNS):
        with path.open("rb") as file:
            checksum.update(hashlib.file_digest(file, "sha256").digest())
    if revision and revision != checksum.hexdigest():
        raise Refusal(
            "The encoder “{name}” has changed since the model was trained. Put its files back, or train again.",
            name=folder,
        )
    return EncoderFiles(str(folder), checksum.hexdigest(), folder)


def already_downloaded(name: str, revision: str | None) -> Path | None:
    config = try_to_load_from_cache(name, "config.json", revision=revision)
    if not isinstance(config, str) or what_is_missing(Path(config).parent):
        return None
    return Path(config).parent


def download(name: str, revision: str | None, progress: Progress) -> Path:
    progress(DOWNLOADING, 0)
    try:
        # `snapshot_download` alone would wait for ever on a network that drops packets.
        listing = model_info(name, revision=revision, timeout=HUB_TIMEOUT_SECONDS)
        if any(file.rfilename in (WEIGHTS, SHARD_INDEX) for file in listing.siblings or []):
            # Weights come last, so that an interrupted download never looks complete.
            snapshot_download(name, revision=revision, allow_patterns=SMALL_FILE_PATTERNS)
            snapshot = Path(snapshot_download(name, revision=revision, allow_patterns=WEIGHT_PATTERNS))
            cause = what_is_missing(snapshot)
        else:
            cause = no_safetensors()
    except errors.RepositoryNotFoundError as error:
        raise Refusal(
            "The encoder “{name}” is neither a folder nor a model that the Hugging Face hub will give out. "
            "Check its spelling, or set HF_TOKEN if the model is private or gated.",
            name=name,
        ) from error
    except Exception as error:  # The hub's client lets its HTTP library's errors through, and has changed library.
        raise Refusal(
            "The encoder “{name}” could not be downloaded: {cause}. Check the name and the connection, and try again. "
            "Where the Hugging Face hub is out of reach, set HF_ENDPOINT to a mirror, or name a folder that holds "
            "the encoder.",
            name=name,
            cause=describe(error),
        ) from error
    if cause:
        raise unusable(name, cause)
    return snapshot


def what_is_missing(folder: Path) -> Refusal | None:
    if not (folder / "config.json").is_file():
        return Refusal("it has no config.json")
    if not matching(folder, VOCABULARY_PATTERNS):
        return Refusal("it has no tokenizer files")
    return None if has_weights(folder) else no_safetensors()


def has_weights(folder: Path) -> bool:
    if (folder / WEIGHTS).is_file():
        return True
    try:
        shards = json.loads((folder / SHARD_INDEX).read_bytes())["weight_map"].values()
    except (OSError, ValueError, KeyError):
        return False
    return all((folder / shard).is_file() for shard in set(shards))


def matching(folder: Path, patterns: list[str]) -> list[Path]:
    return sorted({path for pattern in patterns for path in folder.glob(pattern)})


def no_safetensors() -> Refusal:
    return Refusal("it has no weights in the safetensors format, the only one that is read")


def describe(error: Exception) -> str:
    first_line = str(error).strip().partition("\n")[0].rstrip(".")
    return f"{type(error).__name__}: {first_line}" if first_line else type(error).__name__


def unusable(name: str, cause: Refusal | str) -> Refusal:
    return Refusal(
        "The encoder “{name}” cannot be used: {cause}. Name a BERT-like model on the Hugging Face hub, "
        "or a folder in which transformers saved one with its tokenizer.",
        name=name,
        cause=cause,
    )
