"""Reading and writing whole files, with errors that a player can act on, and finding those that come with the kit."""

import io
import os
import secrets
import shutil
from collections.abc import Sequence
from contextlib import suppress
from pathlib import Path

import chardet

from kit.play.names import listed
from kit.play.objections import BadFile

FilePath = str | os.PathLike[str]

MEGABYTE = 1_000_000
ENCODINGS = ("utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-16-be", "cp1252")


def read_bytes(path: FilePath, limit: int) -> bytes:
    """A file's content, refused unread past `limit` bytes."""
    source = path_of(path)
    _confine_guest(source, saves_folder(), SHARED, PACKAGE, shipped("examples"))
    try:
        with source.open("rb") as file:
            content = file.read(limit + 1)
    except FileNotFoundError:
        raise BadFile(f"{path}: there is no such file. Check its name and folder.") from None
    except (OSError, ValueError) as error:
        raise BadFile(f"{path}: it can't be opened ({_cause(error)}). Choose another file.") from None
    if len(content) > limit:
        raise too_large(path, limit)
    return content


def too_large(path: FilePath, limit: int) -> BadFile:
    return BadFile(f"{path}: it is over the limit of {limit / MEGABYTE:g} MB. Is it the right file?")


def decode(content: bytes) -> str:
    """Text as editors save it: UTF-8, UTF-16 or Windows' Western encoding, with any line ends."""
    return io.TextIOWrapper(io.BytesIO(content), encoding_of(content), errors="replace").read()


def encoding_of(content: bytes) -> str:
    found = chardet.detect(content, max_bytes=len(content) + 1, include_encodings=ENCODINGS)
    return found["encoding"] or "utf-8"


def write_bytes(path: FilePath, content: bytes) -> None:
    """Write a file whole or not at all, so that a failure leaves the last good one."""
    target = path_of(path)
    _confine_guest(target, saves_folder())
    try:
        _replace(Path(os.path.realpath(target)), content)
    except (OSError, ValueError) as error:
        mend = "Any earlier file there is unharmed; try another name or folder."
        raise BadFile(f"{path}: it can't be written ({_cause(error)}). {mend}") from None


def _replace(target: Path, content: bytes) -> None:
    """A rename would override whatever was there, so its sort and its permissions are heeded here."""
    if (earlier := target.exists()) and not target.is_file():
        raise OSError("it is a folder" if target.is_dir() else "it is not a plain file")
    if earlier and not os.access(target, os.W_OK):
        raise OSError("it is read-only")
    if not target.parent.exists():
        target.parent.mkdir(parents=True, exist_ok=True)
    draft = target.parent / f".{secrets.token_hex(8)}.tmp"
    try:
        with draft.open("xb") as file:
            file.write(content)
            file.flush()
            os.fsync(file.fileno())
        if earlier:
            with suppress(OSError):  # a memory stick has no permissions
                shutil.copymode(target, draft)
        draft.replace(target)
    finally:
        draft.unlink(missing_ok=True)


def ending_of(path: FilePath, endings: Sequence[str]) -> str:
    """Which of some formats a file's name asks for."""
    if (ending := path_of(path).suffix.lower()) not in endings:
        raise BadFile(f"{path}: its name doesn't say what to write. End it in {listed(endings, 'or')}.")
    return ending


def file_name(title: str) -> str:
    """A player's words as a name that stays in its folder on any system.

    >>> file_name("../Côte 112: the <sequel>")
    'Côte 112 the sequel'
    """
    words = "".join(letter if letter.isalnum() or letter in "-_'()" else " " for letter in title).split()
    name = " ".join(words)[:60].strip() or "untitled"
    devices = {"con", "prn", "aux", "nul", *(f"{port}{n}" for port in ("com", "lpt") for n in range(10))}
    return f"{name}_" if name.lower() in devices else name


def path_of(path: FilePath) -> Path:
    if not isinstance(path, str | os.PathLike):
        raise BadFile(f"{path!r:.60} is not a file's name. Give it as text, such as 'saves/raid.json'.")
    return Path(os.path.expanduser(path))  # noqa: PTH111 - pathlib's raises if it knows no such user


def _cause(error: Exception) -> str:
    return str(getattr(error, "strerror", None) or error).lower()


PACKAGE = Path(__file__).resolve().parent.parent
FOLDERS = ("notebooks", "examples")


def shipped(folder: str) -> Path:
    """One of those folders: inside the package once it is installed, and beside it in a checkout."""
    installed = PACKAGE / "shipped" / folder
    return installed if installed.is_dir() else PACKAGE.parent / folder


GUEST = "HTTP_ZERZURA_GUEST"  # the variable in which a shared app names the guest that a kernel works for
SHARED = Path("saves", "shared")  # the host's saves that guests may open


def guest() -> str:
    """The guest of `zerzura app --share` that this Python works for; "" anywhere else."""
    return os.environ.get(GUEST, "")


def saves_folder() -> Path:
    """Where desks save. Each guest has a folder of their own."""
    return Path("saves", "guests", guest()).absolute() if guest() else Path("saves").absolute()


def _confine_guest(path: Path, *folders: Path) -> None:
    """Whatever a desk may ask for, a guest's files stay within some folders."""
    if guest() and not any(Path(os.path.realpath(path)).is_relative_to(each.resolve()) for each in folders):
        raise BadFile(f"{path.name}: a guest can reach only their own saves. Use Upload and Download.")
