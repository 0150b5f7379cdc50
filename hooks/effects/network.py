"""Hosts that a program reaches, and what it sends them."""

from __future__ import annotations

TYPE_CHECKING = False
if TYPE_CHECKING:
    from .invocation import Invocation

_CREDENTIAL_HEADERS = ("authorization", "key", "token", "cookie")


def host_of(address: str) -> str:
    """The host in a URL, in [user@]host[:path], or in a bare name."""
    scheme, slashes, rest = address.strip().partition("://")
    authority = (rest if slashes and "/" not in scheme else address.strip()).lstrip("/")
    for end in "/\\?#":
        authority = authority.partition(end)[0]
    authority = authority.rpartition("@")[2]
    host = authority[1:].partition("]")[0] if authority[:1] == "[" else authority.partition(":")[0]
    if "%" in host:
        from urllib.parse import unquote

        host = unquote(host)
    return host or "localhost"


def is_loopback(host: str) -> bool:
    numeric = host.startswith("127.") and host.replace(".", "").isdigit()
    return numeric or host in ("localhost", "::1", "0.0.0.0") or host.endswith(".localhost")


def reach(run: Invocation, taken_in: str) -> str:
    """Returns what the program goes on with: the answer that it gets, or else its input."""
    script, command = run.script, run.command
    addresses = [one for value in command.values("host") for one in run.holes.spell_out(value)]
    files = [one.removeprefix("file://") for one in addresses if one.startswith("file://")]
    hosts = [script.host(host_of(one)) for one in addresses if not one.startswith("file://")]
    downloads = run.spec.get("output") == "download"
    sent = [
        *map(run.read, command.values("send")),
        *(_data(run, one) for one in command.values("data")),
    ]
    sent += [taken_in, *addresses, *command.values("text")] if downloads else []
    # A name that is built from other text carries that text to the name server.
    sent += [
        _beyond_use(run, host) for host in map(host_of, addresses) if not run.holes.whole(host)
    ]
    if not hosts or not all(is_loopback(host.target) for host in hosts):
        script.flow("".join(sent), "network")
    if not downloads:
        return taken_in
    if not addresses:
        hosts = [script.host(run.holes.new(f"the host of {command.name}"))]
    return run.unknown_output("".join(map(run.read, files)), sources=tuple(hosts))


def _data(run: Invocation, text: str) -> str:
    """What `@file`, `name=@file` and `name=<file` send, or else the text itself."""
    name, mark, path = text.partition("=<" if "=<" in text else "@")
    if mark and path and " " not in name and "=" not in name.removesuffix("="):
        return run.read(path.partition(";")[0])
    header, colon, _ = text.lower().partition(":")
    return _beyond_use(run, text) if colon and header.endswith(_CREDENTIAL_HEADERS) else text


def _beyond_use(run: Invocation, text: str) -> str:
    """One line of a settings file, as a credential or a host, is that line in ordinary use."""
    sources = tuple(one for one in run.holes.sources(text) if not one.picked)
    return run.holes.new("...", sources=sources)
