"""Opening a photograph."""

from kit.files.disk import MEGABYTE, FilePath, read_bytes
from kit.table.photos.photo import Photo

LARGEST = 50 * MEGABYTE
ACCEPTED = "image/jpeg,image/png,image/webp,image/tiff,image/bmp,image/gif"


def read_photo(path: FilePath) -> Photo:
    """The picture in a JPEG, PNG or the like, the right way up and without its location or other metadata."""
    return Photo.from_bytes(read_bytes(path, LARGEST), str(path))
