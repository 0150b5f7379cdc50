"""curl, wget and their like."""

from __future__ import annotations

import os

from ..network import host_of, is_loopback

TYPE_CHECKING = False
if TYPE_CHECKING:
    from ..invocation import Invocation


def analyse(run: Invocation) -> None:
    command = run.command
    method = command.value("--request") or command.value("--method")
    if (
        command.name == "http" and command.own and command.own[0].isalpha()
    ):  # HTTPie: METHOD URL ITEMS
        method, *rest = command.own
        command.arguments = [*(("data" if at else "host", value) for at, value in enumerate(rest))]
    urls = command.values("host")
    if method.upper() == "DELETE" and not (urls and all(is_loopback(host_of(url)) for url in urls)):
        command.traits += ("remote-delete",)
    if command.has("--remote-name") or (
        command.name == "wget" and not command.has("--output-document", "--spider")
    ):
        folder = command.value("--directory-prefix") or command.value("--output-dir")
        names = [
            os.path.basename(url.partition("://")[2].partition("?")[0].partition("/")[2])
            for url in urls
        ]
        command.arguments += [
            ("write", os.path.join(folder, name or "index.html")) for name in names
        ]
    run.apply_roles()
