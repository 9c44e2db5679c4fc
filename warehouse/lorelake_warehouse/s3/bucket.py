"""The objects under one prefix of a bucket. boto3 finds the keys, region and endpoint, as for any AWS tool."""

import errno
import random
import re
import time
from collections.abc import Iterator
from contextlib import contextmanager
from datetime import datetime
from email.utils import parsedate_to_datetime
from functools import cached_property
from http import HTTPStatus
from typing import TYPE_CHECKING, Any, NamedTuple

import boto3
from botocore import exceptions
from botocore.config import Config

from lorelake_warehouse.errors import LakeError

if TYPE_CHECKING:
    from types_boto3_s3 import S3Client

MAX_CONNECTIONS = 16
# Cloudflare R2 takes one write a second to a key, and answers 429 to a sooner one.
THROTTLED_PAUSE_SECONDS = 1.0

_CONFIG = Config(
    max_pool_connections=MAX_CONNECTIONS,
    connect_timeout=10,
    retries={"mode": "standard"},
    # Many servers other than Amazon's refuse the optional checksums.
    request_checksum_calculation="when_required",
    response_checksum_validation="when_required",
)
_CONFLICT_ATTEMPTS = 8
_THROTTLED_ATTEMPTS = 12
_NO_OBJECTS_ETAG = f'"{"0" * 32}"'
_KEYS_REMEDY = "Set AWS_ACCESS_KEY_ID and AWS_SECRET_ACCESS_KEY, or AWS_PROFILE, to keys that may use the bucket."
_SERVER_REMEDY = "Check the network, the address and AWS_ENDPOINT_URL, and try again."


class Stored(NamedTuple):
    content: bytes
    etag: str
    age_seconds: float  # by the server's clock


class Tail(NamedTuple):
    content: bytes
    size_bytes: int  # the size of the whole object
    modified_at: datetime


class Bucket:
    def __init__(self, name: str, prefix: str) -> None:
        self.name = name
        self.prefix = f"{prefix}/" if prefix else ""
        self.address = f"s3://{name}/{prefix}".rstrip("/")

    @cached_property
    def _client(self) -> "S3Client":
        try:
            client = boto3.Session().client("s3", config=_CONFIG)
        except ValueError as error:
            raise self._unusable(str(error), "Give AWS_ENDPOINT_URL as http://HOST:PORT or https://HOST.") from error
        client.meta.events.register("needs-retry.s3", _pause_after_too_many)  # type: ignore[arg-type]
        return client

    def listing(self, folder: str, after: str = "") -> dict[str, float]:
        """Map each name in the folder to its modification time, or to 0 for a subfolder."""
        start = f"{self.prefix}{folder}/" if folder else self.prefix
        found: dict[str, float] = {}
        with self._plain_errors():
            bounds: dict[str, Any] = {"StartAfter": start + after} if after else {}
            paginator = self._client.get_paginator("list_objects_v2")
            for page in paginator.paginate(Bucket=self.name, Prefix=start, Delimiter="/", **bounds):
                found |= {entry["Prefix"].removesuffix("/"): 0 for entry in page.get("CommonPrefixes", [])}
                found |= {entry["Key"]: entry["LastModified"].timestamp() for entry in page.get("Contents", [])}
        return {name: modified_at for key, modified_at in found.items() if (name := key[len(start) :])}

    def versions(self, folder: str) -> dict[str, str]:
        """Map the key of each object under the folder, however deep, to its size and ETag."""
        with self._plain_errors():
            pages = self._client.get_paginator("list_objects_v2").paginate(
                Bucket=self.name, Prefix=f"{self.prefix}{folder}/"
            )
            entries = [entry for page in pages for entry in page.get("Contents", [])]
        return {entry["Key"][len(self.prefix) :]: f"{entry['Size']} {entry['ETag']}" for entry in entries}

    def get(self, key: str) -> Stored:
        with self._plain_errors(key):
            reply = self._client.get_object(Bucket=self.name, Key=self.prefix + key)
            return Stored(reply["Body"].read(), reply["ETag"], _sent_at(reply) - reply["LastModified"].timestamp())

    def get_range(self, key: str, start: int, end: int) -> bytes:
        with self._plain_errors(key):
            reply = self._client.get_object(Bucket=self.name, Key=self.prefix + key, Range=f"bytes={start}-{end - 1}")
            return reply["Body"].read()

    def get_tail(self, key: str, length: int) -> Tail:
        with self._plain_errors(key):
            reply = self._client.get_object(Bucket=self.name, Key=self.prefix + key, Range=f"bytes=-{length}")
            content = reply["Body"].read()
        size = reply.get("ContentRange", "").rpartition("/")[2]
        return Tail(content, int(size or len(content)), reply["LastModified"])

    def put(self, key: str, content: bytes, **conditions: Any) -> str:
        with self._plain_errors(key):
            try:
                reply = self._client.put_object(Bucket=self.name, Key=self.prefix + key, Body=content, **conditions)
            except exceptions.ClientError as error:
                if conditions and error.response.get("Error", {}).get("Code") == "NotImplemented":
                    raise self._lacks_conditions("refuses conditional writes") from error
                raise
        return reply["ETag"]

    def put_if(self, key: str, content: bytes, etag: str | None) -> str | None:
        """Write only over the version `etag`, or only if absent when that is None. Return the new version, or None."""
        conditions = {"IfMatch": etag} if etag else {"IfNoneMatch": "*"}
        for attempt in range(_CONFLICT_ATTEMPTS):
            try:
                return self.put(key, content, **conditions)
            except (_ConditionError, FileNotFoundError):
                pass
            try:
                stored = self.get(key)
            except FileNotFoundError:
                if etag:
                    return None
            else:
                # If a reply was lost, the client's retry is refused because its own first attempt succeeded.
                if stored.content == content:
                    return stored.etag
                if stored.etag != etag:
                    return None
            time.sleep(0.05 * 2**attempt)  # it clashed with a write that has not landed
        raise self._unusable(f"The server keeps refusing to write {key}", "Try again.")

    def check_conditions(self, key: str) -> None:
        """Raise unless the server honours both conditions: commits rest on If-None-Match, and locks on If-Match."""
        # The first write may be the one that creates the object.
        if all(self._accepts(key, IfNoneMatch="*") for _ in range(2)):
            raise self._lacks_conditions("ignores conditional writes (If-None-Match)")
        if self._accepts(key, IfMatch=_NO_OBJECTS_ETAG):
            raise self._lacks_conditions("ignores conditional writes (If-Match)")

    def _accepts(self, key: str, **conditions: str) -> bool:
        try:
            self.put(key, b"probe", **conditions)
        except _ConditionError:
            return False
        return True

    def _lacks_conditions(self, cause: str) -> LakeError:
        remedy = "Use a server that has them, or a disk. Google Cloud Storage has none, and is not supported."
        return self._unusable(f"Its server {cause}", remedy)

    def copy(self, key: str, new_key: str) -> None:
        with self._plain_errors(key):
            self._client.copy_object(
                Bucket=self.name, Key=self.prefix + new_key, CopySource={"Bucket": self.name, "Key": self.prefix + key}
            )

    def delete(self, key: str) -> None:
        with self._plain_errors(key):
            self._client.delete_object(Bucket=self.name, Key=self.prefix + key)

    def now(self) -> float:
        # Uses a listing, since credentials confined to the prefix may not ask about the bucket.
        with self._plain_errors():
            return _sent_at(self._client.list_objects_v2(Bucket=self.name, Prefix=self.prefix, MaxKeys=1))

    @contextmanager
    def _plain_errors(self, key: str = "") -> Iterator[None]:
        try:
            yield
        except exceptions.ClientError as error:
            code = error.response.get("Error", {}).get("Code", "")
            status = error.response.get("ResponseMetadata", {}).get("HTTPStatusCode")
            if code in ("NoSuchKey", "InvalidRange"):  # an object that was emptied has no end to read
                raise FileNotFoundError(errno.ENOENT, "No such object", f"{self.address}/{key}") from error
            if code in ("PreconditionFailed", "ConditionalRequestConflict"):
                raise _ConditionError from error
            if code == "NoSuchBucket":
                raise self._unusable(f"There is no bucket {self.name}", "Create it, or check its name.") from error
            cause = f"The server answered {code}: {error.response.get('Error', {}).get('Message', status)}"
            raise self._unusable(cause, _KEYS_REMEDY if status in (401, 403) else _SERVER_REMEDY) from error
        except exceptions.ParamValidationError as error:
            raise self._unusable(f"{self.name!r} is no bucket's name", "Give s3://BUCKET/PREFIX.") from error
        except (exceptions.NoCredentialsError, exceptions.PartialCredentialsError, exceptions.ProfileNotFound) as error:
            raise self._unusable(str(error), _KEYS_REMEDY) from error
        except exceptions.BotoCoreError as error:
            raise self._unusable(re.sub(r"\?[^\"]*", "", str(error)), _SERVER_REMEDY) from error

    def _unusable(self, cause: str, remedy: str) -> LakeError:
        return LakeError(f"Cannot use the lake at {self.address}. {cause.rstrip('.')}. {remedy}")


class _ConditionError(Exception):
    """A conditional write was refused."""


def _pause_after_too_many(response: Any, attempts: int, **_: object) -> float | None:
    """The seconds to wait before repeating a request that got a 429, which botocore would not repeat."""
    if response is None or response[0].status_code != HTTPStatus.TOO_MANY_REQUESTS or attempts >= _THROTTLED_ATTEMPTS:
        return None
    return THROTTLED_PAUSE_SECONDS * random.uniform(1, 1 + attempts / 4)  # rivals must not come back together


def _sent_at(reply: Any) -> float:
    return parsedate_to_datetime(reply["ResponseMetadata"]["HTTPHeaders"]["date"]).timestamp()
