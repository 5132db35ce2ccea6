"""Each client's own place in a folder that is exported to, and the records of its batches there."""

import os
import re
import secrets
import shutil
from collections.abc import Collection, Iterable, Iterator
from contextlib import suppress
from dataclasses import dataclass
from itertools import count
from pathlib import Path

import msgspec

from kontier.books.atomic_files import save
from kontier.books.clients.standing import is_client_file
from kontier.domain.exports import BatchState
from kontier.domain.files import Source
from kontier.domain.firm import UNNAMED_CLIENT, is_url, safe_file_name
from kontier.domain.problems import InputError
from kontier.store.database import Store
from kontier.store.restored_batches import BatchRecord

_RECORDS = ".kontier"
_OWNER = "owner.json"
_BATCH_FOLDER = re.compile(r"batch-(\d+)", re.IGNORECASE)


@dataclass(frozen=True, slots=True)
class _Owner:
    """The client that a folder belongs to. A file's `place` is relative, so that both can move together."""

    lineage: str
    place: str


def own_folder(parent: str | os.PathLike[str], store: Store, lineage: str, last_batch: int) -> Path:
    """The folder in `parent` that takes this client's batches and nobody else's. The first call claims it.

    It is named after the books. Those with the default name take `parent` itself, if they come first.
    """
    try:
        for folder in _candidates(Path(parent), store.client):
            if _is_free(folder, last_batch):
                _claim(folder, _Owner(lineage, _place(store, folder)))
            if _is_own(folder, store, lineage):
                return folder
    except OSError as error:
        raise InputError("export.cannot_write", file=str(parent), reason=error.strerror) from error
    raise AssertionError("the candidates never end")


def keep_record(folder: Path, record: BatchRecord) -> None:
    """Leave a batch's record beside it, where books that are restored later find it."""
    save(folder / _RECORDS / f"{record.batch.name}.json", [msgspec.json.encode(record)], replace=True)


def update_record(parents: Iterable[str], lineage: str, record: BatchRecord) -> None:
    """Replace a batch's record wherever it was left and can still be reached."""
    for folder in _folders_of(parents, lineage):
        old = _read_record(folder / _RECORDS / f"{record.batch.name}.json")
        if old and old.batch.at == record.batch.at:
            with suppress(InputError):
                keep_record(folder, record)


def find_batches(
    parents: Iterable[str | os.PathLike[str]], lineage: str, known: Collection[object]
) -> Iterator[tuple[BatchRecord, list[Source]]]:
    """The client's batches in these folders, with what is left of their files.

    Those made at the `known` moments are left out, unless they were withdrawn.
    """
    for folder in _folders_of(parents, lineage):
        for record in filter(None, map(_read_record, sorted((folder / _RECORDS).glob("batch-*.json")))):
            batch = record.batch
            if batch.state is BatchState.WITHDRAWN:
                yield record, []
            elif batch.at not in known:
                yield record, _read_files(folder / batch.name, batch.files)


def _candidates(parent: Path, client: str) -> Iterator[Path]:
    name = safe_file_name(client)
    if name == UNNAMED_CLIENT:
        yield parent
    name += "-client" if _BATCH_FOLDER.fullmatch(name) else ""
    yield parent / name
    yield from (parent / f"{name}-{number}" for number in count(2))


def _is_free(folder: Path, last_batch: int) -> bool:
    """Whether nobody has claimed a folder. An older Kontier claimed none, but its batches tell."""
    if not folder.is_dir():
        return not folder.exists()
    return not (folder / _RECORDS).exists() and not any(
        (match := _BATCH_FOLDER.fullmatch(path.name)) and int(match[1]) > last_batch and any(path.glob("*"))
        for path in folder.iterdir()
    )


def _claim(folder: Path, owner: _Owner) -> None:
    """Renaming fails if the target holds a file, so only one of several rivals succeeds."""
    draft = folder / f"{_RECORDS}-{secrets.token_hex(8)}"
    draft.mkdir(parents=True)
    try:
        (draft / _OWNER).write_bytes(msgspec.json.encode(owner))
        draft.rename(folder / _RECORDS)
    except OSError:
        if not (folder / _RECORDS).exists():
            raise
    finally:
        shutil.rmtree(draft, ignore_errors=True)


def _is_own(folder: Path, store: Store, lineage: str) -> bool:
    """Books that were moved or restored inherit their folder. A copy that is also in use does not."""
    owner = _owner_of(folder)
    if owner is None or owner.lineage != lineage:
        return False
    is_same_place = owner.place == _place(store, folder)
    return is_same_place or is_url(owner.place) or not is_client_file(folder / owner.place, lineage)


def _place(store: Store, folder: Path) -> str:
    if not is_url(store.place):
        with suppress(ValueError):  # on Windows, another drive
            return os.path.relpath(store.place, folder.resolve())
    return store.place


def _owner_of(folder: Path) -> _Owner | None:
    with suppress(OSError, msgspec.DecodeError):
        return msgspec.json.decode((folder / _RECORDS / _OWNER).read_bytes(), type=_Owner)
    return None


def _folders_of(parents: Iterable[str | os.PathLike[str]], lineage: str) -> Iterator[Path]:
    for parent in dict.fromkeys(Path(parent).resolve() for parent in parents):
        with suppress(OSError):
            for folder in (parent, *sorted(parent.iterdir())):
                if (owner := _owner_of(folder)) and owner.lineage == lineage:
                    yield folder


def _read_record(path: Path) -> BatchRecord | None:
    with suppress(OSError, msgspec.DecodeError):
        return msgspec.json.decode(path.read_bytes(), type=BatchRecord)
    return None


def _read_files(folder: Path, names: Iterable[str]) -> list[Source]:
    """All of a batch's files, or none."""
    with suppress(OSError):
        return [Source(Path(name).name, (folder / Path(name).name).read_bytes()) for name in names]
    return []
