import io
import random
import stat
import struct
import tracemalloc
import zipfile

import pytest

from bot.runners.archive import File, entry_files, unzip, zip_up
from schemas.event import Limits
from schemas.problems import RefusedError, TooLargeError
from tests.standins.github import zipped

MB = 1_000_000
LIMITS = Limits(unpacked_mb=1)


def names(files, entry=None):
    return sorted(entry_files(zipped(files), "code.zip", entry, LIMITS))


def test_a_single_file_takes_the_name_that_the_board_runs():
    assert entry_files(b"x", "my kernel (2).py", "kernel.py", LIMITS) == {"kernel.py": File(b"x", executable=True)}
    assert list(entry_files(b"x", "..\\..\\mine.py", None, LIMITS)) == ["mine.py"]
    assert list(entry_files(b"x", "", None, LIMITS)) == ["entry"]


def test_the_folder_that_a_file_manager_adds_is_dropped():
    files = {"mine/": "", "mine/main.py": "1", "mine/lib/a.py": "2", "__MACOSX/mine/._main.py": "3"}
    assert names(files, "main.py") == ["lib/a.py", "main.py"]
    assert names({"main.py": "1"}) == ["main.py"]
    assert names({"lib\\a.py": "1", "./main.py": "2"}) == ["lib/a.py", "main.py"]


def test_a_zip_without_the_entry_file_is_refused_with_the_closest_name():
    with pytest.raises(RefusedError, match=r'lacks. Did you mean "Solutions.py"'):
        names({"Solutions.py": "1", "notes.txt": ""}, "solution.py")


@pytest.mark.parametrize("name", ["../a", "/etc/a", "a/../../b", "..\\a", "a\nb", "x" * 300, "main.py/inner"])
def test_a_path_that_cannot_stay_in_the_folder_is_refused(name):
    with pytest.raises(RefusedError, match=r"code\.zip, "):
        names({"main.py": "1", name: "2"})


@pytest.mark.parametrize("name", ["code.tar.gz", "CODE.ZIP"])
def test_an_archive_that_is_no_zip_is_not_taken_for_the_entry_file(name):
    with pytest.raises(RefusedError, match="not a zip"):
        entry_files(b"\x1f\x8b", name, "main.py", LIMITS)


def test_links_are_left_out():
    link = zipfile.ZipInfo("link")
    link.external_attr = (stat.S_IFLNK | 0o777) << 16
    assert names({"main.py": "1", link: "../elsewhere"}) == ["main.py"]


@pytest.mark.parametrize(
    ("files", "cause"),
    [({"big": bytes(MB + 1)}, "more than 1 MB"), ({str(n): "" for n in range(10_001)}, "more than 10,000 files")],
)
def test_a_zip_past_a_limit_is_refused(files, cause):
    with pytest.raises(TooLargeError, match=cause):
        names(files)


def test_a_member_that_understates_its_size_is_not_inflated():
    archive = zipped({"big": bytes(30 * MB)}).replace(struct.pack("<I", 30 * MB), struct.pack("<I", 10))
    tracemalloc.start()
    with pytest.raises(RefusedError, match="damaged"):
        unzip(archive, "code.zip", MB)
    _, peak = tracemalloc.get_traced_memory()
    tracemalloc.stop()
    assert peak < 5 * MB


def test_a_compression_that_cannot_be_bounded_is_refused():
    packed = io.BytesIO()
    with zipfile.ZipFile(packed, "w", zipfile.ZIP_BZIP2) as archive:
        archive.writestr("main.py", "1")
    with pytest.raises(RefusedError, match="Deflate"):
        unzip(packed.getvalue(), "code.zip", MB)


@pytest.mark.parametrize("code", [b"", zipped({})])
def test_no_code_is_refused(code):
    with pytest.raises(RefusedError, match="Send your code"):
        entry_files(code, "code.zip", None, LIMITS)


def test_packing_keeps_contents_and_the_executable_bit():
    files = {"run.sh": File(b"echo", executable=True), "lib/a.txt": File(b"a")}
    assert unzip(zip_up(files), "code.zip", MB) == files


def test_a_damaged_zip_gives_files_or_a_refusal():
    chance, whole, outcomes = random.Random(1), zipped({"a/main.py": "print(1)" * 20, "b": "2"}), set()
    for _ in range(2000):
        damaged = bytearray(whole)
        for _ in range(3):
            damaged[chance.randrange(4, len(whole))] = chance.randrange(256)
        try:
            outcomes.add(type(entry_files(bytes(damaged), "code.zip", None, LIMITS)))
        except RefusedError:
            outcomes.add(RefusedError)
    assert outcomes == {dict, RefusedError}
