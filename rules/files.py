"""Reading and writing files without hanging on a FIFO or leaving half a file behind."""

import errno
import os
import stat


def read_bytes(path: str, limit: int) -> bytes:
    """The content of a regular file of at most `limit` bytes. Anything else is an OSError."""
    fd = os.open(path, os.O_RDONLY | os.O_NONBLOCK)
    try:
        status = os.fstat(fd)
        if not stat.S_ISREG(status.st_mode):
            raise OSError(errno.EINVAL, "not a regular file", path)
        if status.st_size > limit:
            raise OSError(errno.EFBIG, f"larger than the limit of {limit:,} bytes", path)
        return os.read(fd, status.st_size)
    finally:
        os.close(fd)


def read_text(path: str, limit: int = 1 << 20) -> str | None:
    """The text of a file that we only look into, or None if it cannot be had."""
    try:
        return read_bytes(path, limit).decode(errors="replace").removeprefix("\ufeff")
    except (OSError, ValueError):
        return None


def list_folder(folder: str) -> list[str]:
    """The sorted names in a folder; none if it cannot be listed."""
    try:
        return sorted(os.listdir(folder))
    except (OSError, ValueError):
        return []


def write_atomically(path: str, data: bytes, mode: int = 0o600, durable: bool = True) -> None:
    """Replace the file that `path` leads to, keeping its permissions; `mode` is for a new one."""
    path = os.path.realpath(path)
    folder, name = os.path.split(path)
    if not os.path.isdir(folder):
        os.makedirs(folder, 0o777 if mode & 0o077 else 0o700, exist_ok=True)
    scratch = os.path.join(folder, f".{name}.{os.urandom(6).hex()}.tmp")
    try:
        with open(os.open(scratch, os.O_WRONLY | os.O_CREAT | os.O_EXCL, mode), "wb") as file:
            if os.path.exists(path):
                _copy_ownership(os.stat(path), file.fileno())
            file.write(data)
            file.flush()
            if durable:
                os.fsync(file.fileno())
        os.replace(scratch, path)
    except BaseException:
        remove(scratch)
        raise


def _copy_ownership(status: os.stat_result, fd: int) -> None:
    os.fchmod(fd, stat.S_IMODE(status.st_mode))
    if os.geteuid() == 0:
        os.fchown(fd, status.st_uid, status.st_gid)


def open_to_append(path: str) -> int:
    """A descriptor on a private file, made along with its folder if need be."""
    flags = os.O_RDWR | os.O_APPEND | os.O_CREAT | os.O_NONBLOCK
    try:
        return os.open(path, flags, 0o600)
    except FileNotFoundError:
        folder = os.path.dirname(path)
        os.makedirs(os.path.dirname(folder), 0o700, exist_ok=True)
        os.makedirs(folder, 0o700, exist_ok=True)
        return os.open(path, flags, 0o600)


def remove(path: str) -> bool:
    """Delete a file, and say whether this call was the one that did."""
    try:
        os.unlink(path)
    except OSError:
        return False
    return True


class Lock:
    """Keeps other processes out of a read-change-write. The system frees it if we are killed."""

    def __init__(self, path: str) -> None:
        self.path = path

    def __enter__(self) -> None:
        import fcntl

        self.fd = open_to_append(self.path)
        fcntl.flock(self.fd, fcntl.LOCK_EX)

    def __exit__(self, *_: object) -> None:
        os.close(self.fd)


def is_within(path: str, folder: str) -> bool:
    """Whether `path` is `folder` or lies in it. Both are absolute and normalised."""
    return path.startswith(folder) and (path[len(folder) :][:1] in ("", "/") or folder == "/")
