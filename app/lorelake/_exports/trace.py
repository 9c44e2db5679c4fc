"""Exports the undisputed generated questions as a dataset with Trace's columns, one shard in memory at a time."""

import hashlib
import json
import os
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from itertools import chain, groupby, islice
from pathlib import Path
from typing import Any, NamedTuple

import pyarrow as pa
import pyarrow.parquet as pq

import lorelake_sql
from lorelake._exports import DEFAULT_SHARD_SIZE, Exported
from lorelake._exports.sources import Selection, unfinished_cause
from lorelake._values import Row
from lorelake_assets.library.placeholders import is_in_cloud
from lorelake_core.errors import InputError
from lorelake_core.maps.villages.recipe import SPLITS
from lorelake_core.maps.villages.truth import Annotation, Coordinates, Truth
from lorelake_core.saving.folder import OutputFolder
from lorelake_core.saving.names import safe_name
from lorelake_io.frames import read_frame
from lorelake_warehouse.connection import plain_errors
from lorelake_warehouse.errors import LakeError
from lorelake_warehouse.tables.maps import QUESTIONS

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

_DOMAIN, _SCENE = "illustrations", "pixel_village"
_BATCH_ROWS = 256


class Shard(NamedTuple):
    split: str
    rows: int
    digest: bytes


def _write_shard(folder: OutputFolder, schema: pa.Schema, split: str, number: int, examples: Iterable[Row]) -> Shard:
    """Write one shard's pictures, JSONL, Parquet and traces. Each example's `uid` must be a safe file name."""
    name = f"{split}-{number:05}"
    trace_shard = f"{name}.jsonl.zst"
    lines, traces, parquet_rows = [], [], []
    for index, example in enumerate(examples):
        path = f"images/{name}/{example['uid']}.png"
        folder.write(path, example["picture"])
        traces.append(_json(example["trace"]))
        digest = f"sha256:{hashlib.sha256(traces[-1].encode()).hexdigest()}"
        reference = {"shard_id": trace_shard, "line_index": index, "trace_record_hash": digest}
        row = {**example, "images": [{"path": path}], "trace_ref": reference}
        lines.append(_json({column: row[column] for column in schema.names}))
        as_text = {column: _json(row[column]) for column in _JSON_COLUMNS}
        parquet_rows.append({**row, **as_text, "images": [{"bytes": example["picture"], "path": path}]})
    folder.write(f"{name}.jsonl", _jsonl(lines))
    sink = pa.BufferOutputStream()
    with pq.ParquetWriter(sink, schema, compression="zstd", write_statistics=False) as writer:
        for start in range(0, len(parquet_rows), _GROUP_ROWS):
            writer.write_table(pa.Table.from_pylist(parquet_rows[start : start + _GROUP_ROWS], schema))
    parquet = sink.getvalue().to_pybytes()
    folder.write(f"{name}.parquet", parquet)
    folder.write(f"traces/{trace_shard}", pa.compress(_jsonl(traces), "zstd", asbytes=True))
    return Shard(split, len(lines), hashlib.sha256(parquet).digest())


def _write_card(folder: OutputFolder, shards: Sequence[Shard], summary: str) -> None:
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


def _json(value: Any) -> str:
    return json.dumps(value, separators=(",", ":"))


def _jsonl(lines: list[str]) -> bytes:
    return "".join(f"{line}\n" for line in lines).encode()


def write(
    selection: Selection,
    folder: OutputFolder,
    annotation: Annotation = "boxes",
    coordinates: Coordinates = "pixels",
    shard_size: int = DEFAULT_SHARD_SIZE,
) -> Exported:
    skipped: list[str] = []
    shards: list[Shard] = []
    schema = _SCHEMA.append(pa.field("pair_id", pa.string())) if _has_pairs(selection) else _SCHEMA
    for split, questions in groupby(_exportable(selection, skipped), key=lambda row: str(row["split"])):
        examples = (_example(row, annotation, coordinates) for row in questions)
        for number, first in enumerate(examples):
            shards.append(_write_shard(folder, schema, split, number, chain([first], islice(examples, shard_size - 1))))
    if not shards and not skipped:
        place = "Those maps have" if selection.is_partial else f"The lake at {selection.snapshot.store} has"
        raise LakeError(f"{place} no questions. Use `lorelake generate`, then `lorelake run` on it.")
    scale = "in pixels" if coordinates == "pixels" else "on a scale of 0 to 1000"
    summary = f"Made by lorelake, and each confirmed by a second count. Annotations are {annotation}, {scale}."
    _write_card(folder, shards, summary)
    return Exported({"question": sum(shard.rows for shard in shards)}, skipped)


def _has_pairs(selection: Selection) -> bool:
    rows = read_frame(selection.snapshot, QUESTIONS, "source_id", "pair_id").drop_nulls()
    return not set(rows["source_id"]).isdisjoint(row["source_id"] for row in selection.sources)


def _exportable(selection: Selection, skipped: list[str]) -> Iterator[Row]:
    """Yield each valid question with its `picture` and a `uid`. Add a line to `skipped` for each of the others."""
    digests: set[str] = set()
    folded_uids: set[str] = set()
    for row in _generated_maps(selection):
        try:
            _check_exportable(row)
            if row["image_sha256"] in digests:  # a second copy could fall in another split
                raise InputError(f"{row['path']}: Its picture is already exported with another question.")
            picture = _picture(row)
        except InputError as error:
            skipped.append(str(error))
            continue
        uid = row["question_id"]
        if uid.casefold() in folded_uids or uid != safe_name(uid):
            uid = row["source_id"]
        digests.add(row["image_sha256"])
        folded_uids.add(uid.casefold())
        yield {**row, "uid": uid, "picture": picture}


def _generated_maps(selection: Selection) -> Iterator[Row]:
    chosen = {row["source_id"] for row in selection.sources}
    with selection.connect() as connection, plain_errors():
        connection.execute("set threads = 1; set memory_limit = '256MB'")  # a larger sort goes through the disk
        for batch in connection.sql(lorelake_sql.load("exports", "questions").text).to_arrow_reader(_BATCH_ROWS):
            yield from (row for row in batch.to_pylist() if row["source_id"] in chosen or not selection.is_partial)


def _check_exportable(row: Row) -> None:
    if row["status"] != "ok" or row["question_id"] is None:
        raise InputError(f"{row['path']}: {unfinished_cause(row)}")
    if row["dispute"] or not row["is_confirmed"]:
        cause = row["dispute"] or "The recount differs from the generator's."
        raise InputError(f"{row['path']}: It is disputed. {cause}")
    # Both come from a file that anyone can edit, and both go into paths.
    if row["split"] not in SPLITS:
        raise InputError(f"{row['path']}: Its split is {row['split']!r}. Give one of: {', '.join(SPLITS)}.")
    if not row["image_path"].isprintable():
        raise InputError(f"{row['path']}: Its picture cannot be at {row['image_path']!r}. Generate it again.")


def _picture(row: Row) -> bytes:
    """Read the generator's picture from beside any copy of the map, and check its digest."""
    faults = []
    for map_path in row["exact_paths"]:
        path = Path(os.path.realpath(Path(map_path).parent / row["image_path"]))
        if is_in_cloud(str(path)):
            faults.append(f"{path}: The picture is only in the cloud. Download its folder.")
            continue
        try:
            picture = path.read_bytes()
        except FileNotFoundError:
            faults.append(f"{path}: The picture is missing. Repeat `lorelake generate` to make it again.")
        except OSError as error:
            faults.append(f"{path}: The picture cannot be read: {error.strerror}. Check its permissions and its drive.")
        else:
            if hashlib.sha256(picture).hexdigest() == row["image_sha256"]:
                return picture
            faults.append(f"{path}: The picture was changed. Delete it, and repeat `lorelake generate`.")
    raise InputError(faults[0])


def _example(row: Row, annotation: Annotation, coordinates: Coordinates) -> Row:
    """Return a question's `picture`, its `trace`, and the columns that do not depend on its place in a shard."""
    prompts, trace = json.loads(row["prompts"]), json.loads(row["trace"])
    # Trace's trainers put the picture where this marker stands.
    plain = "<image>" + prompts["answer_only"]
    annotated = "<image>" + prompts[annotation if coordinates == "pixels" else f"{annotation}_1000"]
    task = f"task_{_DOMAIN}__{_SCENE}__{row['task']}"
    sizes = [{"width": row["image_width_px"], "height": row["image_height_px"]}]
    return {
        "uid": row["uid"],
        "instance_id": row["uid"],
        "domain": _DOMAIN,
        "task": task,
        "scene_id": _SCENE,
        "query_id": "single",
        "scene_variant": str(trace["generator"].get("season", "")),
        "prompt": annotated,
        "prompt_active": annotated,
        "prompt_answer": plain,
        "prompt_answer_only": plain,
        "prompt_answer_and_annotation": annotated,
        "prompt_mode": "answer_and_annotation",
        "image_sizes_original": sizes,
        "image_sizes_exported": sizes,
        **Truth.of(row).on_scale(coordinates).trace_columns(annotation),
        "difficulty_bin": row["difficulty_bin"],
        "bucket_id_str": f"{task}::q{row['difficulty_bin']}",
        "pair_id": row["pair_id"],
        "picture": row["picture"],
        "trace": {"instance_id": row["uid"], **trace},
    }
