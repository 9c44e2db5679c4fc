"""SeaweedFS, a real S3 server, on 127.0.0.1."""

import json
import os
import shutil
import socket
import subprocess
import sys
import time
from contextlib import ExitStack
from pathlib import Path

BUCKET = "lakes"
HOST = "127.0.0.1"
_KEY, _SECRET, _REGION = "test-key", "test-secret", "us-east-1"
_PORT_FLAGS = [f"{part}.port{kind}" for part in ("master", "volume", "filer", "s3") for kind in ("", ".grpc")]
_START_SECONDS = 90


def find_weed():
    return shutil.which("weed", path=Path(sys.prefix, "seaweedfs", "bin")) or shutil.which("weed")


def free_ports(count):
    with ExitStack() as stack:
        return [stack.enter_context(socket.create_server((HOST, 0))).getsockname()[1] for _ in range(count)]


class S3Server:
    def __init__(self, folder):
        self.folder = folder
        self.ports = dict(zip(_PORT_FLAGS, free_ports(len(_PORT_FLAGS)), strict=True))
        self.url = f"http://{HOST}:{self.ports['s3.port']}"
        self.environment = {
            "AWS_ENDPOINT_URL": self.url,
            "AWS_ACCESS_KEY_ID": _KEY,
            "AWS_SECRET_ACCESS_KEY": _SECRET,
            "AWS_DEFAULT_REGION": _REGION,
            "AWS_EC2_METADATA_DISABLED": "true",
            "AWS_CONFIG_FILE": os.devnull,
            "AWS_SHARED_CREDENTIALS_FILE": os.devnull,
            "NO_PROXY": HOST,
            "no_proxy": HOST,
        }

    def __enter__(self):
        identity = {"name": "test", "credentials": [{"accessKey": _KEY, "secretKey": _SECRET}], "actions": ["Admin"]}
        (self.folder / "s3.json").write_text(json.dumps({"identities": [identity]}))
        flags = {
            "ip": HOST,  # the default is the machine's network address
            "ip.bind": HOST,
            "s3.ip.bind": HOST,
            **self.ports,
            "s3.port.iceberg": 0,
            "master.telemetry": "false",
            "dir": ".",
            "filer.localSocket": "filer.sock",
            "s3.localSocket": "s3.sock",
            "s3.config": "s3.json",
            "s3.iam": "false",
            "master.peers": "none",  # or it waits for an election
            "master.volumeSizeLimitMB": 64,
            "volume.max": 32,
            "volume.minFreeSpace": "50MiB",
        }
        with (self.folder / "log").open("wb") as log:
            self.process = subprocess.Popen(
                [find_weed(), "server", "-s3", *(f"-{name}={value}" for name, value in flags.items())],
                cwd=self.folder,
                env={"HOME": str(self.folder)},  # it would take keys and settings from the user's
                stdout=log,
                stderr=log,
            )
        try:
            self._create_bucket()
        except BaseException:
            self.__exit__()
            raise
        return self

    def __exit__(self, *_):
        self.process.kill()
        self.process.wait()
        for flag, port in self.ports.items():
            if flag.endswith(".grpc"):  # no flag moves these sockets
                Path(f"/tmp/seaweedfs-{flag.split('.')[0]}-grpc-{port}.sock").unlink(missing_ok=True)

    def _create_bucket(self):
        import boto3
        from botocore.config import Config
        from botocore.exceptions import BotoCoreError, ClientError

        config = Config(retries={"total_max_attempts": 1}, proxies={})
        client = boto3.Session(_KEY, _SECRET, region_name=_REGION).client("s3", endpoint_url=self.url, config=config)
        deadline = time.monotonic() + _START_SECONDS
        while True:
            try:
                if not client.list_buckets()["Buckets"]:
                    client.create_bucket(Bucket=BUCKET)
                client.put_object(Bucket=BUCKET, Key="ready", Body=b"ready")
                return
            except (BotoCoreError, ClientError) as error:
                if self.process.poll() is not None or time.monotonic() > deadline:
                    log = (self.folder / "log").read_text()
                    raise RuntimeError(f"SeaweedFS did not start:\n{log[-2000:]}") from error
                time.sleep(0.2)
