"""Harms files as failing disks, power cuts and synchronizing programs do."""


def delete(path, chance):
    path.unlink()


def truncate(path, chance):
    """In place, so that a hard link is cut too."""
    with path.open("r+b") as file:
        file.truncate(chance.randrange(path.stat().st_size or 1))


def empty(path, chance):
    path.write_bytes(b"")


def zero(path, chance):
    path.write_bytes(bytes(path.stat().st_size))


def zero_a_stretch(path, chance):
    content = path.read_bytes()
    start = chance.randrange(len(content) // 2 + 1)
    stop = min(len(content), start + max(512, len(content) // 3))
    path.write_bytes(content[:start] + bytes(stop - start) + content[stop:])


HARMS = (delete, truncate, empty, zero, zero_a_stretch)
