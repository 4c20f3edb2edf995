"""Reading a run folder. It is safe while the run is still being written."""

from bisect import bisect_right
from collections.abc import Iterator
from pathlib import Path

from fastbrain.base.errors import FastbrainError
from fastbrain.base.own_files import digest_at
from fastbrain.base.words import command_line
from fastbrain.brain import Brain
from fastbrain.evolution.lineage import Checkpoint, Lineage, Record
from fastbrain.runs import history
from fastbrain.runs.manifest import Manifest
from fastbrain.runs.versions import version_name
from fastbrain.storage.brains import read_brain

HISTORY, LOG, REPORT = "history.csv", "status.log", "report.html"
DIAGRAMS = ("brain.gv", "brain.svg", "brain.png")


def size_of(path: Path) -> int:
    return path.stat().st_size if path.is_file() else 0


class RunFolder:
    def __init__(self, path: Path) -> None:
        self.path = path
        # The history is read last, so that a live run's never seems to lag behind run.json or the log.
        self.manifest = Manifest.read(path)
        has_begun = size_of(path / LOG) > 0
        self.lineage = Lineage()
        self.damage = ""  # Why the history cannot be read, if so.
        # Each version at which the brain changed, and its digest.
        self._originals, self._digests = [1], [self.manifest.first_digest]
        try:
            for record, _, digest in self.entries():
                self.lineage = self.lineage.after(record)
                if digest != self._digests[-1]:
                    self._originals.append(record.version)
                    self._digests.append(digest)
        except history.DamagedHistoryError as damage:
            self.damage = str(damage)
        is_behind = self.lineage.generations < self.manifest.generations_done
        self.lacks_rows = bool(self.damage) or is_behind or (has_begun and not size_of(path / HISTORY))

    def entries(self) -> Iterator[history.Entry]:
        return history.read_entries(self.path / HISTORY, self.manifest.generations_done)

    def records(self) -> Iterator[Record]:
        return (entry.record for entry in self.entries())

    def command(self, *words: object) -> str:
        """A command to suggest, with any option that it needs in order to play in this run's arena."""
        return command_line(*words, *self.manifest.settings.arena.reminder)

    def require_history(self) -> None:
        if not self.lacks_rows:
            return
        fault = self.damage or f"{self.path / HISTORY} lacks rows for saved brains"
        if self.manifest.thinned:
            raise FastbrainError(f"{fault}; put the original back, since a thinned run cannot rebuild it")
        rebuild = f"`{self.command('resume', self.path)}` will rebuild it"
        if self.damage:
            rebuild = f"give it another name, and {rebuild}"
        raise FastbrainError(f"{fault}; {rebuild}")

    @property
    def champion(self) -> int:
        """The version of the final brain or the best so far. Without a history, run.json may know it."""
        manifest = self.manifest
        if not self.lacks_rows:
            return self.lineage.champion
        if not manifest.complete and (self.path / version_name(manifest.generations_done + 2)).exists():
            self.require_history()
        return manifest.champion

    def digest(self, version: int) -> str | None:
        """The digest that a version had when the run wrote it. Format 1 kept none."""
        return self._digests[bisect_right(self._originals, version) - 1]

    def original_of(self, version: int) -> Path:
        """The file of the first version that was this same brain."""
        first = self._originals[bisect_right(self._originals, version) - 1]
        return self.path / version_name(first if self.digest(version) else version)

    def file_of(self, version: int) -> Path:
        """A version's file or, if a power cut left that empty, an earlier version of the same brain."""
        path, original = self.path / version_name(version), self.original_of(version)
        return original if not size_of(path) and size_of(original) and not self.lacks_rows else path

    def brain(self, version: int) -> Brain:
        return self.manifest.settings.arena.fitted(read_brain(self.file_of(version)))

    def is_edited(self, version: int) -> bool:
        return self.digest(version) is not None and digest_at(self.file_of(version)) != self.digest(version)

    def checkpoint(self) -> Checkpoint:
        lineage = self.lineage
        if lineage.complete:
            return Checkpoint.start(self._unedited(lineage.champion))._replace(lineage=lineage)
        first = self._unedited(1)
        current = self._unedited(lineage.current.version) if lineage.last else first
        rival = self._unedited(lineage.rival.version) if lineage.rival else None
        return Checkpoint(lineage, first, current, rival)

    def _unedited(self, version: int) -> Brain:
        brain = self.brain(version)
        if self.is_edited(version):
            raise self.edit_refusal(version)
        return brain

    def edit_refusal(self, version: int) -> FastbrainError:
        path = self.file_of(version)
        anew = self.command("evolve", "--from", path)
        return FastbrainError(
            f"{path} has been edited since the run saved it; to go on from it, use `{anew}`"
        )
