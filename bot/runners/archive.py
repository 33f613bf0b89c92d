"""Code as people send it, one file or a zip, turned into named files in memory. Nothing is unpacked on the host."""

import io
import stat
import zipfile
import zlib
from pathlib import PurePosixPath
from typing import NamedTuple, TypeAlias

from schemas.event import Limits
from schemas.problems import Problem, RefusedError, TooLargeError, quoted, suggest

MB = 1_000_000
MOST_FILES = 10_000
MOST_INLINE = 45_000
"""The bytes of a zip that fit, as base64, in the 65,535 characters of a GitHub workflow's inputs."""
_ZIP_STARTS = (b"PK\x03\x04", b"PK\x05\x06")
_ARCHIVE_ENDINGS = (".zip", ".tar", ".gz", ".tgz", ".xz", ".bz2", ".zst", ".7z", ".rar")
_ZIP_FAULTS = (zipfile.BadZipFile, zlib.error, EOFError, OSError, RuntimeError, ValueError)


class File(NamedTuple):
    """A regular file's content."""

    data: bytes
    executable: bool = False


Files: TypeAlias = dict[str, File]


def entry_files(code: bytes, filename: str, entry: str | None, limits: Limits) -> Files:
    """Return an entry's files by their paths, or refuse it. `entry` is the file that it must have."""
    if not code:
        raise RefusedError.at(filename, "The file is empty. Send your code.")
    if len(code) > limits.file_bytes:
        raise TooLargeError.at(
            filename, f"The file is larger than the limit of {limits.file_mb:g} MB. Make it smaller."
        )
    if not code.startswith(_ZIP_STARTS):
        if filename.lower().endswith(_ARCHIVE_ENDINGS):
            raise RefusedError.at(filename, "This archive is not a zip. Send one file, or pack your code as a zip.")
        name = entry or PurePosixPath(filename.replace("\\", "/")).name or "entry"
        if fault := _path_fault(name):
            raise RefusedError.at(quoted(filename), fault)
        return {name: File(code, executable=True)}
    files = _without_wrapper(unzip(code, filename, int(limits.unpacked_mb * MB)))
    if not files:
        raise RefusedError.at(filename, "The zip holds no files. Send your code.")
    if entry and entry not in files:
        raise RefusedError.at(filename, f"This board runs {entry}, which the zip lacks. {suggest(entry, files)}")
    return files


def unzip(archive: bytes, where: str, most_bytes: int) -> Files:
    """Read a zip's regular files. Links are left out; a path that leads out of the folder is refused."""
    try:
        with zipfile.ZipFile(io.BytesIO(archive)) as zipped:
            members = [member for member in zipped.infolist() if _is_wanted(member)]
            _check(members, where, most_bytes)
            return {_path(member): _read(zipped, member) for member in members}
    except _ZIP_FAULTS:
        raise RefusedError.at(where, "The zip is damaged or has a password. Make it again, without one.") from None


def zip_up(files: Files) -> bytes:
    """Pack files as a zip."""
    packed = io.BytesIO()
    with zipfile.ZipFile(packed, "w") as zipped:
        for name, file in files.items():
            member = zipfile.ZipInfo(name)
            member.external_attr = (stat.S_IFREG | (0o755 if file.executable else 0o644)) << 16
            zipped.writestr(member, file.data, zipfile.ZIP_DEFLATED)
    return packed.getvalue()


def _path(member: zipfile.ZipInfo) -> str:
    return str(PurePosixPath(member.filename.replace("\\", "/")))


def _is_wanted(member: zipfile.ZipInfo) -> bool:
    is_regular = stat.S_IFMT(member.external_attr >> 16) in (0, stat.S_IFREG)
    return is_regular and not member.filename.endswith(("/", "\\")) and not member.filename.startswith("__MACOSX/")


def _read(zipped: zipfile.ZipFile, member: zipfile.ZipInfo) -> File:
    with zipped.open(member) as stream:
        # Asking for the stated size keeps a member that understates it from being inflated whole.
        return File(stream.read(member.file_size + 1), executable=bool(member.external_attr >> 16 & stat.S_IXUSR))


def _path_fault(name: str) -> str | None:
    path = PurePosixPath(name)
    if path.is_absolute() or ".." in path.parts or not path.name:
        return "This path leads out of the entry's folder. Use paths inside it."
    if not name.isprintable() or len(name) > 500 or any(len(part.encode()) > 255 for part in path.parts):
        return "This name is too long, or has control characters. Rename the file."
    return None


def _check(members: list[zipfile.ZipInfo], where: str, most_bytes: int) -> None:
    if len(members) > MOST_FILES:
        raise TooLargeError.at(where, f"The zip holds more than {MOST_FILES:,} files. Leave out what isn't needed.")
    if sum(member.file_size for member in members) > most_bytes:
        raise TooLargeError.at(where, f"The zip unpacks to more than {most_bytes / MB:g} MB. Make it smaller.")
    # zipfile puts no bound on what the other methods inflate in one step.
    if any(member.compress_type not in (zipfile.ZIP_STORED, zipfile.ZIP_DEFLATED) for member in members):
        raise RefusedError.at(where, "The zip uses an unusual compression. Make it again with the usual one, Deflate.")
    faults = {_path(member): _path_fault(_path(member)) for member in members}
    for name in [name for name, fault in faults.items() if not fault]:
        if any(name[:end] in faults for end, character in enumerate(name) if character == "/"):
            faults[name] = "A file has the name of this one's folder. Rename either."
    problems = [Problem(where=f"{where}, {quoted(name)}", message=fault) for name, fault in faults.items() if fault]
    if problems:
        raise RefusedError(*problems[:20])


def _without_wrapper(files: Files) -> Files:
    """Drop the one folder that a file manager, or GitHub, puts around everything."""
    tops = {name.partition("/")[0] for name in files}
    if len(tops) != 1 or tops <= files.keys():
        return files
    return {name.partition("/")[2]: file for name, file in files.items()}
