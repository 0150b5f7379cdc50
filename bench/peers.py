"""Other guards, installed into a scratch folder and run with no network.

That takes Linux's `unshare`, and npm.
"""

import os
import shutil
import subprocess
import sys
import tempfile

FOLDER = "PERMHOOKS_BENCH_PEERS"
MASKING = "azet-guard 0.2.0"  # it runs after a call too


def peer_commands():
    """By name. The first time, it installs them, runs this script again offline, and exits."""
    folder = os.environ.get(FOLDER)
    if not folder:
        with tempfile.TemporaryDirectory() as folder:
            _install(folder)
            offline = ["unshare", "--net", "--map-root-user", sys.executable, *sys.argv]
            sys.exit(subprocess.run(offline, env=os.environ | {FOLDER: folder}).returncode)
    return {
        "cc-safety-net 2.4.5": f"{shutil.which('node')} {folder}/node_modules/.bin/cc-safety-net hook --coding-cli",
        "nah 0.11.0": f"{folder}/python/bin/nah _claude-hook",
        MASKING: f"{folder}/python/bin/python -m azet_guard hook",
    }


def _install(folder):
    npm = ["npm", "install", "--silent", "--ignore-scripts", "--prefix", folder]
    subprocess.run([*npm, "cc-safety-net@2.4.5"], check=True)
    subprocess.run([sys.executable, "-m", "venv", f"{folder}/python"], check=True)
    pip = [f"{folder}/python/bin/pip", "install", "-q", "nah==0.11.0", "azet-guard==0.2.0"]
    subprocess.run(pip, check=True, capture_output=True)
