from __future__ import annotations

import click


@click.command()
@click.argument("shell", type=click.Choice(["bash", "zsh", "fish"]))
@click.pass_context
def completion(context: click.Context, shell: str) -> None:
    """Print the script that makes your shell complete permhooks commands.

    \b
    Example:
      eval "$(permhooks completion bash)"
    """
    from click.shell_completion import shell_complete

    shell_complete(
        context.find_root().command, {}, "permhooks", "_PERMHOOKS_COMPLETE", f"{shell}_source"
    )
