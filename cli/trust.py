from __future__ import annotations

import click

from ..rules.trust import set_trust
from .common import facts_here
from .output import say


@click.command()
def trust() -> None:
    """Let this project's rule files and settings loosen, and not only tighten.

    \b
    Example:
      less .permhooks/*.toml && permhooks trust
    """
    project = facts_here().project
    changed = set_trust(project.locations.state, project.root, True)
    say("Trusted " if changed else "Already trusted: ", (project.root, "bold"))


@click.command()
def untrust() -> None:
    """Let this project's rule files and settings only tighten.

    \b
    Example:
      permhooks untrust
    """
    project = facts_here().project
    changed = [tree for tree in project.trees() if set_trust(project.locations.state, tree, False)]
    say("No longer trusted: " if changed else "Was not trusted: ", (project.root, "bold"))
