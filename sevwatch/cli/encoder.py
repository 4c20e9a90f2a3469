"""`sevwatch encoder`."""

import shutil
from pathlib import Path
from typing import Annotated

import typer

from sevwatch.model.errors import UserError
from sevwatch.reading.encoder.supply import CHECKSUMS, FOLDER_VARIABLE, base_files, named_folder

command = typer.Typer(help="The encoder that reads messages.", no_args_is_help=True)


@command.command()
def fetch(
    folder: Annotated[
        Path | None, typer.Argument(metavar="[DIR]", help="Also copy it here, for a machine with no network.")
    ] = None,
) -> None:
    """Download the encoder's base model now, and check it."""
    if folder is None:
        print(f"The base model is in {base_files(named_folder())[0].parent}.")
        return
    try:
        folder.mkdir(parents=True, exist_ok=True)
        for name, path in zip(CHECKSUMS, base_files(None), strict=True):
            shutil.copyfile(path, folder / name)
    except OSError as error:
        raise UserError(f"cannot write to {folder}: {error.strerror}") from None
    print(f"The base model is in {folder}. To use it, set {FOLDER_VARIABLE}={folder.absolute()}")
