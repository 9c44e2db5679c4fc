import shutil
import subprocess
import sys

import pytest

from lorelake_warehouse.manifest import manifest_key, read_latest
from lorelake_warehouse.store import Store
from support.lakes import contents

# The small disk exists only for this shell, so what the run left there is copied out.
ON_A_SMALL_DISK = """
disk=$1 size=$2 cue=$3 saved=$4; shift 4
mount -t tmpfs -o "size=$size" tmpfs "$disk" || exit
"$@" & run=$!
(until [ -e "$disk/$cue" ]; do sleep 0.02; done; while :; do cat /dev/zero >> "$disk/filler"; sleep 0.02; done) 2>&- &
wait $run; status=$?
kill -9 $!; rm -f "$disk/filler"
cp -R "$disk" "$saved"; exit $status
"""


def run_on_a_small_disk(disk, size, cue, *arguments):
    """Another program fills the disk as soon as the file `cue` is there."""
    if not shutil.which("unshare"):
        pytest.skip("needs Linux's unshare to make a small disk")
    saved = disk.with_name("saved")
    disk.mkdir()
    shell = ["unshare", "--map-root-user", "--mount", "sh", "-c", ON_A_SMALL_DISK, "sh", disk, size, cue, saved]
    done = subprocess.run(
        [*shell, sys.executable, "-m", "lorelake", "run", *arguments], capture_output=True, text=True, timeout=180
    )
    if not saved.exists():
        pytest.skip(f"cannot make a small disk: {done.stderr}")
    disk.rmdir()
    saved.rename(disk)
    return done


@pytest.mark.parametrize(("size", "commits"), [("300k", 0), ("40m", 4)], ids=["setting up", "midway"])
@pytest.mark.slow
def test_a_full_disk_gets_one_line_and_the_next_run_finishes(undisturbed, finish, lake, size, commits):
    full = run_on_a_small_disk(lake, size, manifest_key(4), undisturbed.library, "--lake", lake, "--workers", "1")
    assert full.returncode == 1 and "Traceback" not in full.stderr, full.stderr
    assert full.stderr.splitlines()[-1].startswith("error: The disk is full.")
    assert read_latest(Store(lake)).number >= commits
    if commits:
        assert contents(lake)["pages"] == undisturbed.contents["pages"]
    finish(lake)
