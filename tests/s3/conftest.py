import os
import uuid

import pytest

from support.s3_server import BUCKET, S3Server, find_weed


@pytest.fixture(scope="session")
def s3_server(tmp_path_factory):
    pytest.importorskip("boto3", reason="needs the s3 extra")
    if not find_weed():
        pytest.skip("needs SeaweedFS's `weed` on the PATH; `make seaweedfs` installs it from conda-forge")
    with S3Server(tmp_path_factory.mktemp("seaweedfs")) as server:
        yield server


@pytest.fixture
def s3_lake(s3_server, tmp_path, monkeypatch):
    """A new address, with this process and its children pointed at the server and at none of the user's keys."""
    for name in [name for name in os.environ if name.startswith("AWS_")]:
        monkeypatch.delenv(name)
    for name, value in (s3_server.environment | {"LORELAKE_HOME": str(tmp_path / "home")}).items():
        monkeypatch.setenv(name, value)
    return f"s3://{BUCKET}/{uuid.uuid4().hex}/lake"
