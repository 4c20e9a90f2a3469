"""Getting the encoder: its base model comes from the hub, once, or from a folder that the user names."""

import hashlib
import os
import sys
import threading
from contextlib import suppress
from functools import cache
from pathlib import Path
from typing import TYPE_CHECKING

from sevwatch.model.errors import UserError

if TYPE_CHECKING:
    from sevwatch.reading.encoder.base import Base
    from sevwatch.reading.encoder.encoder import Encoder

REPOSITORY = "sentence-transformers/paraphrase-multilingual-MiniLM-L12-v2"
REVISION = "e8f8c211226b894fcb81acc59f3b34ba3efd5f42"
CHECKSUMS = {
    "model.safetensors": "eaa086f0ffee582aeb45b36e34cdd1fe2d6de2bef61f8a559a1bbc9bd955917b",
    "sentencepiece.bpe.model": "cfc8146abe2a0488e9e2a0c56de7952f7c11ab059eca145a0a727afce0db2865",
}
FOLDER_VARIABLE = "SEVWATCH_ENCODER_DIR"
WITHOUT_ENCODER = (
    "sevwatch is reading WITHOUT ITS ENCODER: only fields, your own patterns and the plainest wording are "
    "checked, so most emergencies are missed, and no signal is set by what it `means`."
)
_loading = threading.Lock()


class NoEncoder(UserError):
    def __init__(self, cause: str) -> None:
        super().__init__(
            f"the encoder's base model cannot be had: {cause}. Run `sevwatch encoder fetch DIR` on a machine "
            f"that reaches huggingface.co, copy the folder here, and set {FOLDER_VARIABLE}=DIR"
        )


def load_encoder(folder: Path | None = None) -> "Encoder":
    """One for each process. Without a folder, here or in the environment, the hub's cache is used."""
    with _loading:
        return _encoder(folder or named_folder())


class Supply:
    """The encoder of a service or a gate, which go on without it. Until `attempt`, a lack is an error."""

    def __init__(self, folder: Path | None = None) -> None:
        self._folder = folder
        self.warning: str | None = None
        """Says what is lost and how to mend it, while there is no encoder."""

    def __call__(self) -> "Encoder | None":
        return None if self.warning else load_encoder(self._folder)

    def attempt(self) -> None:
        try:
            load_encoder(self._folder).estimate(["Get ready."], suspects={0})
        except NoEncoder as error:
            self.warning = f"{WITHOUT_ENCODER} Cause: {error}."
        else:
            self.warning = None


def named_folder() -> Path | None:
    return Path(name) if (name := os.environ.get(FOLDER_VARIABLE)) else None


@cache
def _encoder(folder: Path | None) -> "Encoder":
    # Imported here, so that a command that reads no text does not wait for the libraries.
    from sevwatch.reading.encoder.encoder import Encoder, load_trained

    return Encoder(load_base(folder), load_trained())


def load_base(folder: Path | None) -> "Base":
    from sevwatch.reading.encoder.base import Base

    return Base(*base_files(folder))


def base_files(folder: Path | None) -> list[Path]:
    """The base model's files, each checked against its checksum."""
    paths = [folder / name if folder else _from_hub(name) for name in CHECKSUMS]
    for path, checksum in zip(paths, CHECKSUMS.values(), strict=True):
        try:
            (_verify if folder else _verify_once)(path, checksum)
        except OSError as error:
            raise NoEncoder(f"{path}: {error.strerror}") from None
    return paths


def _verify(path: Path, checksum: str) -> None:
    with path.open("rb") as file:
        if hashlib.file_digest(file, "sha256").hexdigest() != checksum:
            raise NoEncoder(f"{path} has the wrong checksum, so it is damaged or another model; delete it")


def _verify_once(path: Path, checksum: str) -> None:
    """Reading it all takes seconds, so the hub's cache notes that a file has passed, until it changes."""
    from huggingface_hub.constants import HF_ASSETS_CACHE

    status = path.stat()
    passed = Path(HF_ASSETS_CACHE, "sevwatch", f"{checksum}-{status.st_ino}-{status.st_ctime_ns}")
    if not os.path.exists(passed):
        _verify(path, checksum)
        with suppress(OSError):
            passed.mkdir(parents=True)


def _from_hub(name: str) -> Path:
    from huggingface_hub import hf_hub_download, try_to_load_from_cache

    if isinstance(cached := try_to_load_from_cache(REPOSITORY, name, revision=REVISION), str):
        return Path(cached)
    print(f"Downloading {name} of {REPOSITORY} (476 MB in all, once)", file=sys.stderr)
    try:
        return Path(hf_hub_download(REPOSITORY, name, revision=REVISION))
    except Exception as error:
        raise NoEncoder(f"the download of {name} failed ({type(error).__name__})") from error
