"""Hosts that a program reaches, and what it sends them."""

from __future__ import annotations

TYPE_CHECKING = False
if TYPE_CHECKING:
    from .invocation import Invocation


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
    """Returns what stands for the program's input and the answer that it gets."""
    script, command = run.script, run.command
    addresses = [one for value in command.values("host") for one in run.holes.spell_out(value)]
    files = [address[7:] for address in addresses if address.startswith("file://")]
    hosts = [
        script.host(host_of(address)) for address in addresses if not address.startswith("file://")
    ]
    sent = [run.read(path) for path in command.values("send")]
    for text in command.values("data"):
        name, at, path = text.partition("@") if "=<" not in text else text.partition("=<")
        names_file = at and " " not in name and ("=" not in name.removesuffix("="))
        sent += [text, run.read(path.partition(";")[0])] if names_file and path else [text]
    downloads = run.spec.get("output") == "download"
    if downloads or hosts:
        sent += [taken_in, *command.values("text")] if downloads else []
    local = bool(hosts) and all(is_loopback(host.target) for host in hosts)
    if not local:
        script.flow("".join(sent + addresses * downloads), "network")
    if not downloads:
        return taken_in
    fetched = hosts or (
        [] if files else [script.host(run.holes.new(f"the host of {command.name}"))]
    )
    return run.holes.new(f"$({command.name} ...)", "".join(map(run.read, files)), tuple(fetched))
