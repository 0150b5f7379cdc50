"""The one option parser: arguments and a program's table -> a Command in canonical form."""

from __future__ import annotations

from ..limits import NESTING, TooDeep
from .model import Command

TYPE_CHECKING = False
if TYPE_CHECKING:
    from ...rules.model import Fields
    from .catalog import Catalog

_TO_THE_END = ("command", "shell", "script")
_INHERITED = ("language", "style", "network")
INNER = "+"  # marks the flags of a command that this one starts


def parse_command(
    argv: list[str], catalog: Catalog, spec: Fields | None = None, depth: int = 0
) -> Command:
    if depth > NESTING:
        raise TooDeep
    name = argv[0].rpartition("/")[2]
    spec = spec or catalog.find(name) or catalog.find(name.lower())  # a Mac runs RM as rm
    command = Command(argv, spec["name"] if spec else name)
    _Reader(command, spec or {}, catalog).read()
    if command.passes_on == "command":
        inner = parse_command(command.rest, catalog, None, depth + 1)
        command.loose |= {at + len(command.operands) + 1: flag for at, flag in inner.loose.items()}
        command.operands += [inner.name, *inner.operands]
        command.flags |= {INNER + flag: values for flag, values in inner.flags.items()}
    else:
        command.operands += command.rest
    return command


class _Reader:
    def __init__(self, command: Command, spec: Fields, catalog: Catalog) -> None:
        self.catalog = catalog
        self.command, self.spec, self.flags = command, spec, spec.get("flags", {})
        self.args = command.argv[:0:-1]  # the next one is last
        self.unknown_flag = ""  # if the last argument was one, which may take a value

    def read(self) -> None:
        command, args, options = self.command, self.args, True
        if self.spec.get("style") == "bundled" and args and args[-1].isalpha():
            self._letters(args.pop(), bundled=True)
        while args and not command.passes_on:
            arg, after, self.unknown_flag = args.pop(), self.unknown_flag, ""
            if options and arg == "--":
                options, command.dashes = False, len(command.own)
            elif not (options and self._flag(arg)):
                self._operand(arg, after)
                options = options and not (command.own and self.spec.get("style") == "posix")
        command.rest += reversed(args)
        command.spec = self._variant()
        self._give_roles()

    def _variant(self) -> Fields:
        spec = self.spec
        for flags, changes in spec.get("variants", ()):
            if self.command.has(*flags):
                spec = spec | changes
        return spec

    def _flag(self, arg: str) -> bool:
        name, equals, value = arg.partition("=")
        if arg[:1] != "-" or arg == "-":
            key = bool(equals) and f"{name}:" in self.flags  # as dd has of=FILE
            if not key and not (arg[:1] == "+" and arg in self.flags):
                return False
            self._take(f"{name}:" if key else arg, value if key else None)
        elif self.spec.get("style") == "go":
            spellings = (name, f"-{name}", name[1:])
            self._take(
                next((s for s in spellings if s in self.flags), f"--{name.lstrip('-')}"),
                value if equals else None,
            )
        elif arg[1] == "-" or (name in self.flags and len(name) > 2):
            self._take(self._completed(name), value if equals else None)
        elif arg[1:].isdigit() and "-#" in self.flags:
            self.command.flags.setdefault(self.flags["-#"][0], []).append(arg[1:])
        else:
            self._letters(arg[1:])
        return True

    def _completed(self, name: str) -> str:
        """GNU programs and git take any unique start of a long flag."""
        if name in self.flags or len(name) < 4:
            return name
        longer = {
            flag[0]: s
            for s, flag in self.flags.items()
            if s.startswith(name) and s[len(name)] != "-"
        }
        self.command.understood = False
        return next(iter(longer.values())) if len(longer) == 1 else name

    def _letters(self, letters: str, bundled: bool = False) -> None:
        shell = self.spec.get("language") == "shell"  # there -oc takes the next word for -o
        for at, letter in enumerate(letters, 1):
            flag = self.flags.get(f"-{letter}")
            if flag and flag[1] and letters[at:] and not bundled and not (shell and letter in "oO"):
                self._take(f"-{letter}", letters[at:])
                return
            self._take(f"-{letter}", None)

    def _take(self, spelling: str, value: str | None) -> None:
        command = self.command
        if spelling not in self.flags:
            command.understood = False
            command.flags.setdefault(spelling, []).append(value or "")
            self.unknown_flag = spelling if value is None else ""
            if value is not None:
                self._add_loose(value, spelling)
                command.arguments.append((_unknown_role(spelling), value))
            return
        name, takes, role, only_reads = self.flags[spelling]
        self.unknown_flag = ""
        command.understood &= only_reads and not (value is not None and not takes)
        if takes == "==" and self.args:
            self.args.pop()
        if value is None and takes in ("=", "==") and self.args:
            value = self.args.pop()
            self._check_value(value)
        if value is None or takes or value.lower() != "false":
            command.flags.setdefault(name, []).append(value or "")
        if value is not None and role == "command":
            command.rest, command.passes_on = [value], role
        elif value is not None and takes:
            command.arguments.append((role, value))

    def _check_value(self, value: str) -> None:
        """Another version of the program may not take this as the flag's value."""
        command, flag = self.command, self.flags.get(value.partition("=")[0])
        if flag and value.startswith("--") and (flag[2] != "text" or not flag[3]):
            command.understood = False
        # BSD's programs stop reading flags at the first operand, and would take it for a file.
        if (
            command.own
            and self.spec.get("readonly")
            and self.spec.get("language") not in ("search", "git", "fd", "find")
        ):
            command.arguments.append(("use", value))

    def _add_loose(self, value: str, flag: str) -> None:
        self.command.loose[len(self.command.operands)] = flag
        self.command.operands.append(value)

    def _operand(self, arg: str, after: str) -> None:
        command, subcommands = self.command, self.spec.get("sub")
        if subcommands and not command.own:
            if arg in subcommands:
                command.loose |= {len(command.operands): after} if after else {}
                self._descend(self.catalog.unpack(subcommands[arg]))
                return
            if after and any(later in subcommands for later in self.args[-6:]):
                self._add_loose(arg, after)
                command.arguments.append((_unknown_role(after), arg))
                return
        roles = (self._variant() if len(command.own) < 4 else self.spec).get("operands", ())
        alone = len(command.own) < len(roles) and len(command.own) != self.spec.get("repeats")
        role = roles[len(command.own)] if alone else ""
        if role in _TO_THE_END:
            command.rest, command.passes_on = [arg], role
            return
        if after:
            command.loose[len(command.operands)] = after
        command.operands.append(arg)
        command.own.append(arg)

    def _descend(self, spec: Fields) -> None:
        """With the posix style a program's own flags end at its subcommand, as git's do."""
        parent, ended = self.spec, self.spec.get("style") == "posix"
        self.spec = {
            k: parent[k] for k in _INHERITED if k in parent and not (ended and k == "style")
        } | spec
        self.flags = spec.get("flags", {}) if ended else self.flags | spec.get("flags", {})
        if ended:
            self.command.flags = {
                f"{parent['name']} {flag}": v for flag, v in self.command.flags.items()
            }
        self.command.subcommands.append(spec["name"])
        self.command.operands.append(spec["name"])

    def _give_roles(self) -> None:
        command, own = self.command, self.command.own
        roles = list(command.spec.get("operands", ("named",)))
        repeats = command.spec.get("repeats", 0)
        if repeats >= 0:
            spare = len(own) - len(roles) + 1
            roles[repeats : repeats + 1] = [roles[repeats]] * max(spare, repeats == 0)
            if command.spec.get("operands", ("named",))[repeats] not in ("text", "named"):
                command.unordered = len(command.operands) - len(own) + repeats
        roles += ["named"] * (len(own) - len(roles))
        after = {command.operands[at]: flag for at, flag in command.loose.items()}
        for role, value in zip(roles, own, strict=False):
            unsure = role == "named" and value in after
            command.arguments.append((_unknown_role(after[value]) if unsure else role, value))
        default = command.spec.get("default")
        if default and len(own) <= repeats:
            command.arguments.append((command.spec["operands"][repeats], default))


def _unknown_role(flag: str) -> str:
    """Whatever the program, such flags name a file in order to leave it out, or to load it."""
    if "exclude" in flag or "ignore" in flag:
        return "text"
    return "use" if "env" in flag else "named"
