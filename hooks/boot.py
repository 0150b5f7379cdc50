"""What the launcher runs, as `python -IS boot.py FOLDER...`; the folders hold our libraries.

With -IS nothing comes from the project, the environment or site-packages' .pth files.
"""

import gc
import sys

gc.disable()
sys.path += sys.argv[1:]
for folder in ("", "/rules", "/hooks", "/hooks/startup"):  # these packages hold no code to run
    name = "permhooks" + folder.replace("/", ".")
    sys.modules[name] = package = type(sys)(name)
    package.__path__ = [__file__.rsplit("/", 2)[0] + folder]
__import__("permhooks.hooks.startup.quick_os", fromlist=["stand_in"]).stand_in()
__import__("permhooks.hooks.startup.bundle", fromlist=["start"]).start().launched()
