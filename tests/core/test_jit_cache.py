"""The cache of compiled code may fail in any way, and cost only time."""

import os

import pytest

from svm_core.jit import compiled

jit_cache = pytest.importorskip("svm_core.jit_cache", reason="Without Numba nothing is cached.")


def double(x):
    return 2 * x


def is_loaded_from_disk():
    """Compile `double` as a new process would, and check that it works."""
    function = compiled(double)
    assert function(21) == 42
    return bool(function.stats.cache_hits)


@pytest.fixture
def folder(tmp_path, monkeypatch):
    monkeypatch.setattr(jit_cache, "_folder", jit_cache._folder.__wrapped__)
    monkeypatch.setattr(jit_cache.config, "CACHE_DIR", str(tmp_path / "cache"))
    return tmp_path / "cache" / jit_cache._FOLDER_NAME


@pytest.mark.parametrize("size", [0, 40])
@pytest.mark.parametrize("pattern", ["*.nbi", "*.nbc"])
def test_a_truncated_file_is_replaced(folder, pattern, size):
    assert not is_loaded_from_disk()
    (path,) = folder.rglob(pattern)
    os.truncate(path, size)
    assert not is_loaded_from_disk()
    assert is_loaded_from_disk()


def test_without_a_writable_folder_nothing_is_kept(folder):
    folder.parent.touch()  # A file in its place stops even the superuser.
    assert not is_loaded_from_disk()
    assert not is_loaded_from_disk()


def test_without_a_home_nothing_is_kept(folder, monkeypatch):
    def no_home(_name):
        raise RuntimeError("could not determine the home directory")

    monkeypatch.setattr(jit_cache.config, "CACHE_DIR", "")
    monkeypatch.setattr(jit_cache, "user_cache_path", no_home)
    assert not is_loaded_from_disk()
    assert not is_loaded_from_disk()


def test_the_folder_may_become_unwritable_after_the_import(folder):
    function = compiled(double)
    folder.rename(folder.with_name("gone"))
    folder.touch()
    assert function(21) == 42


def test_an_edit_to_any_file_changes_the_folder(tmp_path):
    callee = tmp_path / "solver" / "callee.py"
    callee.parent.mkdir()
    names = []
    for source in ("FLAT = 1", "FLAT = 2", "FLAT = 1"):
        callee.write_text(source)
        names.append(jit_cache.folder_name(tmp_path))
    assert names[0] == names[2] != names[1]


def test_only_our_own_outdated_folders_are_removed(tmp_path):
    def make(name, inner, days):
        (tmp_path / name / inner).mkdir(parents=True)
        os.utime(tmp_path / name, (0, tmp_path.stat().st_mtime - days * 24 * 3600))
        return tmp_path / name

    here = jit_cache._Locator.get_suitable_cache_subpath(jit_cache.__file__)
    elsewhere = "svm_core_" + "e" * 40
    current = make("0" * 16, here, days=0)
    make("1" * 16, here, days=0)  # An earlier version of this installation.
    make("2" * 16, elsewhere, days=40)
    in_use = make("3" * 16, elsewhere, days=5)
    not_ours = make("4" * 16, "other_" + "e" * 40, days=40), make("notes", here, days=40)
    jit_cache.remove_old_folders(current)
    assert set(tmp_path.iterdir()) == {current, in_use, *not_ours}
