"""Setting git to work on a project's save while the call is still being judged."""

from __future__ import annotations

from ...context.git_process import GitFailed
from .locks import Timer
from .repository import is_work_tree, repository_at

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Mapping

    from .repository import Repository

_SECONDS = 0.5  # for what git must be asked first


def head_start(store: str, root: str, env: Mapping[str, str]) -> Repository | None:
    """The caller must `end` it. What fails here is left to the save."""
    if not is_work_tree(root):
        return None
    try:
        repository = repository_at(root, root, store, env, Timer(_SECONDS))
        repository.start()
    except (GitFailed, OSError):
        return None
    return repository
