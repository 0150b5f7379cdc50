"""The secrets around one call: in the project's files and in the environment. None is stored."""

from __future__ import annotations

import marshal

from ...rules.cache import checksum, signature
from ...rules.record import Record
from ..context.disk import Disk
from .detector import Detector
from .shapes import SHAPES

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Literal

    from ..context.context import Context
    from .found import Found

    Places = dict[Literal["starts", "ends", "but-holding", "but-ending", "skipped"], list[str]]

LOOKED_AT = 512 << 10  # bytes of one file, or of what git would print
_FOLDER = __file__.rpartition("/")[0]
_PLACES = f"{_FOLDER}/places.toml"
_FEW_VARIABLES = 8  # are as quick to look into as to look up
_SECRET_FILE_BYTES = 64 << 10
_MOST_SECRET_FILES = 40
_MOST_VARIABLES = 300
_MOST_TEXTS = 64
_DEEPEST = 3
_ENTRIES = 3000
_WATCHED_FOLDERS = 60
_SEARCH_AGAIN = 300  # seconds, for secret files in the other folders
_detectors: list[Detector] = []  # one for the process, since it remembers what it has worked out


class Sighting(Record):
    label: str
    file: str


class Secrets:
    def __init__(self, context: Context) -> None:
        self.context, self.disk = context, context.disk
        if not _detectors:
            _detectors.append(Detector(context.cache.table(SHAPES)))
        self.by_shape = _detectors[0]
        self._detector: Detector | None = None
        self._files: list[str] | None = None
        self._found: dict[str, list[Found]] = {}

    @property
    def detector(self) -> Detector:
        """By shape, and by value too."""
        if self._detector is None:
            values = self._values_of_variables()
            for path in self.secret_files():
                values |= self._values_in(path)
            self._detector = self.by_shape.with_values(values) if values else self.by_shape
        return self._detector

    def _values_of_variables(self) -> dict[str, str]:
        """The cache has a checksum of each variable that was found to hold no secret."""
        cache, env = self.context.cache, self.context.env
        if len(env) <= _FEW_VARIABLES:
            return self.by_shape.values_of(env)
        version = signature(_FOLDER)
        shelf = cache.find("plain variables", version)
        known = set(((shelf and shelf.take("")) or b"").decode().split())
        values: dict[str, str] = {}
        plain = set()
        for name, value in env.items():
            mark = checksum(f"{name}={value}")
            if mark not in known and (found := self.by_shape.values_of({name: value})):
                values |= found
            else:
                plain.add(mark)
        if len(plain - known) > _FEW_VARIABLES:
            older = known if len(known) < _MOST_VARIABLES else set()
            cache.keep("plain variables", version, {"": " ".join(plain | older).encode()})
        return values

    def _values_in(self, path: str) -> dict[str, str]:
        """Finding them is slow, so the cache has where they stand, and never what they are."""
        cache, name = self.context.cache, f"values {path}"
        key = self.disk.settled_stamp(path), signature(_FOLDER)
        text = self.disk.text(path, _SECRET_FILE_BYTES) or ""
        if key[0] != self.disk.settled_stamp(path) or not key[0]:
            return self.by_shape.values_in(text)
        if (shelf := cache.find(name, key)) and (kept := shelf.take("")):
            return {text[at : at + size]: label for at, size, label in marshal.loads(kept)}
        values = self.by_shape.values_in(text)
        if all(value in text for value in values):
            places = [(text.index(value), len(value), label) for value, label in values.items()]
            cache.keep(name, key, {"": marshal.dumps(places)})
        return values

    def is_secret_place(self, path: str) -> bool:
        places: Places = self.context.cache.table(_PLACES)
        name = path.rpartition("/")[2].lower()
        if not (name.startswith(tuple(places["starts"])) or name.endswith(tuple(places["ends"]))):
            return False
        is_template = any(word in name for word in places["but-holding"])
        return not is_template and not name.endswith(tuple(places["but-ending"]))

    def found_in(self, text: str) -> list[Found]:
        """A loop may read the same file many times."""
        if text not in self._found:
            if len(self._found) >= _MOST_TEXTS:
                self._found.clear()
            self._found[text] = self.detector.find(text)
        return self._found[text]

    def label_in(self, text: str, path: str = "") -> str:
        """What the first secret in a text is; "" if it has none. `path` is the text's file."""
        if found := self.found_in(text):
            return found[0].label
        if self.is_secret_place(path):
            return next(iter(self.by_shape.values_in(text).values()), "")
        return ""

    def in_patch(self, patch: str, signs: str = "+- ") -> Sighting | None:
        """Among the lines that start with one of these signs."""
        for section in f"\n{patch}".split("\ndiff --git ")[1:]:
            header, _, hunks = section.partition("\n@@")
            file = header.partition("\n")[0].rpartition(" ")[2].strip('"').partition("/")[2]
            lines = [line[1:] for line in hunks.split("\n")[1:] if line and line[0] in signs]
            if label := self.label_in("\n".join(lines), file):
                return Sighting(label, file)
        return None

    def secret_files(self) -> list[str]:
        """Those near the top of the project that are secret by their names."""
        if self._files is None:
            root = self.context.project.root
            names = (
                self._find_again_if_changed()
                if self.context.project.contains(root)
                else self.disk.names(root)
            )
            self._files = [f"{root}/{name}" for name in names if self.is_secret_place(name)][
                :_MOST_SECRET_FILES
            ]
        return self._files

    def _find_again_if_changed(self) -> list[str]:
        """The cache has their names, and the times of the folders nearest the top."""
        context = self.context
        name, period = f"secret files {context.project.root}", int(context.now // _SEARCH_AGAIN)
        names, folders, times = marshal.loads(context.cache.value(name, period, self._find))
        if times != self.disk.times_changed(folders):
            context.cache.forget(name)
            names, _, _ = marshal.loads(context.cache.value(name, period, self._find))
        return list(names)

    def _find(self) -> bytes:
        places: Places = self.context.cache.table(_PLACES)
        root = self.context.project.root
        folders = [root]

        def enters(path: str, name: str) -> bool:
            if name in places["skipped"] or path.count("/") >= _DEEPEST:
                return False
            if len(folders) < _WATCHED_FOLDERS:
                folders.append(f"{root}/{path}")
            return True

        disk = Disk(self.context.deadline)
        disk.entries_left = _ENTRIES
        names = list(filter(self.is_secret_place, disk.walk(root, enters, follow=False).names))
        return marshal.dumps((names, folders, disk.times_changed(folders)))
