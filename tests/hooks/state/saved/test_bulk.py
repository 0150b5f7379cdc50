"""A great many ignored files get little time, and crowd out nothing else."""

import pytest

from permhooks.hooks.state.saved import finding, marks, saver
from permhooks.hooks.state.saved.model import Limits, SavedCall
from permhooks.hooks.state.saved.saved_files import SavedFiles


@pytest.mark.parametrize("ignored", ["data/", "*.csv"])
@pytest.mark.parametrize("hurried", [finding, saver, None])
def test_only_the_bulk_is_left_out(hurried, ignored, world, monkeypatch):
    monkeypatch.setattr(finding, "_BEFORE_BULK", 10)
    for module in (finding, saver):
        monkeypatch.setattr(module, "BULK_SECONDS", 0 if module is hurried else 60)
    bulk = {f"data/{number}.csv": "" for number in range(60)}
    others = {f"new/{number}": "text" for number in range(40)} | {"a/db": "x", "z/db": "x"}
    world.write({".git/info/exclude": f"a/\nz/\n{ignored}\n", "data/README": "", **bulk, **others})
    root, store = str(world.project), SavedFiles(f"{world.state}/saved", Limits(), world.env)
    call = SavedCall(0, "session", root, "Bash", "make", "prompt")

    saving = store.save_project(root, call, lambda folder: False, 60)

    versions = store.versions(store.entry(saving.reference))
    saved = {version.path.removeprefix(f"{root}/") for version in versions}
    assert saved >= {".env", "src/app.py", *others}
    assert (saved >= bulk.keys()) is (hurried is None)
    assert {one.cause for one in saving.failed} == ({"too many files"} if hurried else set())
    assert not marks.is_due(store.folder, "session", "prompt", root, 0)
