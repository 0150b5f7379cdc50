"""The disk as a script sees it. Each thing that it does to a word's paths becomes an effect."""

from __future__ import annotations

from ...rules.record import replace
from ..context.selection import Listed
from ..shell.holes import is_known
from ..shell.streams import SOCKETS, Sink
from .model import Delete, class_of

TYPE_CHECKING = False
if TYPE_CHECKING:
    from ..context.selection import Selection
    from ..shell.state import State
    from ..shell.world import Opening
    from .model import OnPath, Way
    from .recorder import Recorder

_ENDLESS = ("/dev/zero", "/dev/random", "/dev/urandom", "/dev/full")


class Files:
    """Meets the FileSystem protocol of shell/world.py."""

    def __init__(self, recorder: Recorder) -> None:
        self.recorder, self.holes = recorder, recorder.holes
        self.disk, self.earlier = recorder.disk, recorder.earlier
        self.terminal = Sink(lambda text: recorder.flow(text, "output"))

    def touch_each(
        self, how: Way, word: str, state: State, within: Selection | None = None
    ) -> list[OnPath]:
        """The effects on every place that a word may stand for."""
        hole = self.holes.whole(word)
        if not hole or not hole.paths:
            paths = [state.absolute(one) for one in self.holes.spell_out(word) if one]
            return [self._touch_one(how, path, within) for path in paths]
        from .lists import as_arguments

        real = self.disk.real
        if any(real(state.absolute(one.spelt)) != real(one.folder) for one in hole.paths):
            return [self.recorder.touch(how, word)]  # the names were listed from another folder
        return [
            self.recorder.touch(how, one.folder, as_arguments(one.some, how, within))
            for one in hole.paths
        ]

    def _touch_one(self, how: Way, path: str, within: Selection | None) -> OnPath:
        folder, _, name = path.rpartition("/")
        known_in_part = not is_known(name) and is_known(folder + name[:2]) and len(name) >= 3
        if class_of(how) is not Delete or not known_in_part:
            return self.recorder.touch(how, path, within)
        from .lists import as_arguments, matching

        # `scratch_$$.py` is at worst every scratch_*.py.
        self.recorder.doubt("the name of what is deleted is not certain")
        some = matching("".join(char if is_known(char) else "*" for char in name))
        return self.recorder.touch(how, folder or "/", as_arguments(some, how, within))

    def read(self, path: str, state: State) -> str:
        hole = self.holes.whole(path)
        if hole and isinstance(hole.pipe, str):
            return hole.pipe
        if hole and hole.paths:
            return self.holes.new("<...", sources=self.touch_each("content", path, state))
        if path.startswith(SOCKETS):
            return self.holes.new(path, sources=(self.recorder.host(path.split("/")[3]),))
        if path == "/dev/null":
            return ""
        if path in _ENDLESS:
            return self.holes.new(path)
        paths = [state.absolute(one) for one in self.holes.spell_out(path)]
        return "".join(map(self.recorder.read, paths))

    def write(self, path: str, state: State, how: Opening) -> Sink:
        if sink := self._device(path):
            return sink
        recorder = self.recorder
        effects = self.touch_each(how, path, state)
        if any(effect.within for effect in effects):
            return Sink(lambda text: recorder.flow(text, "program"))

        def keep(text: str) -> None:
            for effect in effects:
                recorder.store(effect, text)
                if how == "replace":
                    recorder.blank[effect] = recorder.blank.get(effect, True) and not text.strip()

        for effect in effects:
            if how != "append":
                self.earlier.made.pop(effect.real, None)
            if how == "replace":
                self.earlier.opened[effect.real] = effect
            recorder.store(effect, "")
        return Sink(keep)

    def _device(self, path: str) -> Sink | None:
        hole = self.holes.whole(path)
        if hole and isinstance(hole.pipe, Sink):
            return hole.pipe
        if path.startswith(SOCKETS):
            self.recorder.host(path.split("/")[3])
            return Sink(lambda text: self.recorder.flow(text, "network"))
        if path == "/dev/null" or path in _ENDLESS:
            return Sink(lambda text: None)
        return self.terminal if path in ("/dev/tty", "/dev/stdout", "/dev/stderr") else None

    def look_at(self, path: str, state: State) -> None:
        for effect in self.touch_each("peek", path, state):
            # No allow on a command covers where it is run.
            self.recorder.amend(effect, replace(effect, command=None, within=None))

    def names_in(self, folder: str) -> list[str]:
        if self.recorder.machine:
            return []
        self.recorder.globbed = True
        real = self.recorder.touch("peek", folder).real
        new = [path.rpartition("/") for path in (*self.earlier.made, *self.earlier.folders)]
        names = {*self.disk.names(real), *(name for parent, _, name in new if parent == real)}
        if not is_known("".join(names)):
            self.recorder.doubt("a file's name cannot be known")
        return sorted(names)

    def is_folder(self, path: str) -> bool:
        if self.recorder.machine:
            return True
        return self.disk.is_folder(path) or self.disk.real(path) in self.earlier.folders

    def exists(self, path: str) -> bool:
        if self.recorder.machine:
            return False
        made = self.earlier.made
        return self.disk.exists(path) or (bool(made) and self.disk.real(path) in made)

    def some_of(self, folder: str, pattern: str) -> str:
        from .lists import matching

        return self.holes.new(pattern, paths=[Listed(folder, folder, matching(pattern))])
