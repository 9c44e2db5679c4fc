import pytest

from lorelake.scenes import extract_scene
from support.maps import catalog, save_image


@pytest.fixture(scope="session")
def measure(tmp_path_factory):
    """Saves an image as PNG and extracts it."""
    path = tmp_path_factory.mktemp("maps") / "map.png"

    def save_and_extract(image, classes=None, **options):
        return extract_scene(save_image(path, image), classes or catalog(), **options)

    return save_and_extract
