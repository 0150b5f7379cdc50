"""Where permhooks keeps its files.

Only HOME moves them. A project's settings can set environment variables for hooks, so honouring
XDG_CONFIG_HOME and its like would let a repository hide the user's rules.
"""

import os
import posix

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Mapping

SYSTEM_RULES = "/etc/permhooks"
PROJECT_RULES = ".permhooks"
LAUNCHER = ".local/share/permhooks/launcher.sh"
STATE = ".local/state/permhooks"
PACKAGE = os.path.dirname(os.path.dirname(os.path.abspath(__file__)))


def environment() -> dict[str, str]:
    """Of this process, as it was started. The first use of `os.environ` costs the hook 1 ms."""
    return {os.fsdecode(name): os.fsdecode(value) for name, value in posix.environ.items()}


class Locations:
    """The folders of one user."""

    def __init__(self, env: "Mapping[str, str]") -> None:
        home = env.get("HOME", "")
        if not os.path.isabs(home):
            import pwd

            home = pwd.getpwuid(os.getuid()).pw_dir
        self.home = home = os.path.normpath(home)
        self.system_rules = SYSTEM_RULES
        self.user_rules = os.path.join(home, ".config/permhooks")
        self.state = os.path.join(home, STATE)
        self.cache = os.path.join(home, ".cache/permhooks")
        self.launcher = os.path.join(home, LAUNCHER)
