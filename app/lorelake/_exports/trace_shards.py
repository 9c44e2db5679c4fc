"""The files of a trace export: shards as JSONL and Parquet, their pictures and traces, and a dataset card."""

import hashlib
import json
from collections import Counter
from collections.abc import Iterable, Sequence
from typing import Any, NamedTuple

import pyarrow as pa
import pyarrow.parquet as pq

from lorelake_core.saving.folder import OutputFolder

# Readers fetch a whole group at once, pictures and all.
_GROUP_ROWS = 100

_JSON_COLUMNS = ("answer_gt", "annotation_gt", "reward_contract", "trace_ref")
_TEXT_COLUMNS = (
    *("uid", "instance_id", "domain", "task", "scene_id", "query_id", "scene_variant", "prompt", "prompt_active"),
    *("prompt_answer", "prompt_answer_only", "prompt_answer_and_annotation", "prompt_mode"),
)
_SIZES = pa.list_(pa.struct([("width", pa.int64()), ("height", pa.int64())]))
_SCHEMA = pa.schema(
    [
        *((name, pa.string()) for name in _TEXT_COLUMNS),
        ("images", pa.list_(pa.struct([("bytes", pa.binary()), ("path", pa.string())]))),
        ("image_sizes_original", _SIZES),
        ("image_sizes_exported", _SIZES),
        *((name, pa.string()) for name in _JSON_COLUMNS),
        ("difficulty_bin", pa.int64()),
        ("bucket_id_str", pa.string()),
    ],
    # Tells `datasets` to decode the pictures, to colours rather than palette numbers.
    metadata={"huggingface": json.dumps({"info": {"features": {"images": [{"_type": "Image", "mode": "RGB"}]}}})},
)


class Example(NamedTuple):
    columns: dict[str, Any]  # all but `images` and `trace_ref`, which depend on its place in a shard
    picture: bytes
    trace: dict[str, Any]


class Shard(NamedTuple):
    split: str
    rows: int
    digest: bytes


def write_shard(folder: OutputFolder, split: str, number: int, examples: Iterable[Example]) -> Shard:
    """Write one shard's pictures, JSONL, Parquet and traces. Each example's `uid` must be a safe file name."""
    name = f"{split}-{number:05}"
    trace_shard = f"{name}.jsonl.zst"
    lines, traces, parquet_rows = [], [], []
    for index, (columns, picture, trace) in enumerate(examples):
        path = f"images/{name}/{columns['uid']}.png"
        folder.write(path, picture)
        traces.append(_json(trace))
        digest = f"sha256:{hashlib.sha256(traces[-1].encode()).hexdigest()}"
        reference = {"shard_id": trace_shard, "line_index": index, "trace_record_hash": digest}
        row = {**columns, "images": [{"path": path}], "trace_ref": reference}
        lines.append(_json({column: row[column] for column in _SCHEMA.names}))
        as_text = {column: _json(row[column]) for column in _JSON_COLUMNS}
        parquet_rows.append({**row, **as_text, "images": [{"bytes": picture, "path": path}]})
    folder.write(f"{name}.jsonl", _jsonl(lines))
    parquet = _parquet(parquet_rows)
    folder.write(f"{name}.parquet", parquet)
    folder.write(f"traces/{trace_shard}", pa.compress(_jsonl(traces), "zstd", asbytes=True))
    return Shard(split, len(lines), hashlib.sha256(parquet).digest())


def write_card(folder: OutputFolder, shards: Sequence[Shard], summary: str) -> None:
    """Write the dataset card, whose header tells the `datasets` library where the splits are."""
    totals: Counter[str] = Counter()
    for shard in shards:
        totals[shard.split] += shard.rows
    # `datasets` keys its cache by the header and the folder's name, and would otherwise serve an earlier export.
    digest = hashlib.sha256(b"".join(shard.digest for shard in shards)).hexdigest()
    lines = ["---", "configs:", "- config_name: default", f"  description: Contents {digest}", "  data_files:"]
    for split in totals:
        lines += [f"  - split: {split}", f"    path: {split}-*.parquet"]
    lines += ["---", "", "# Village counting questions", "", summary, "", "| Split | Questions |", "|---|---|"]
    lines += [f"| {split} | {total:,} |" for split, total in totals.items()]
    folder.write("README.md", "\n".join(lines) + "\n")


def _parquet(rows: list[dict[str, Any]]) -> bytes:
    sink = pa.BufferOutputStream()
    with pq.ParquetWriter(sink, _SCHEMA, compression="zstd", write_statistics=False) as writer:
        for start in range(0, len(rows), _GROUP_ROWS):
            writer.write_table(pa.Table.from_pylist(rows[start : start + _GROUP_ROWS], _SCHEMA))
    return bytes(sink.getvalue().to_pybytes())


def _json(value: Any) -> str:
    return json.dumps(value, separators=(",", ":"))


def _jsonl(lines: list[str]) -> bytes:
    return "".join(f"{line}\n" for line in lines).encode()
