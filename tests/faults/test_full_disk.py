import shutil
import subprocess
import sys

import pytest

from lorelake_warehouse.manifest import read_latest
from lorelake_warehouse.store import Store
from support.lakes import contents

# The small disk exists only for this shell, so what the run left there is copied out.
ON_A_SMALL_DISK = """
disk=$1 size=$2 saved=$3; shift 3
mount -t tmpfs -o "size=$size" tmpfs "$disk" || exit 77
"$@"; status=$?
cp -R "$disk" "$saved"; exit $status
"""


def run_on_a_small_disk(disk, kilobytes, *arguments):
    if not shutil.which("unshare"):
        pytest.skip("needs Linux's unshare to make a small disk")
    saved = disk.with_name("saved")
    disk.mkdir()
    shell = ["unshare", "--map-root-user", "--mount", "sh", "-c", ON_A_SMALL_DISK, "sh", disk, f"{kilobytes}k", saved]
    done = subprocess.run([*shell, sys.executable, "-m", "lorelake", "run", *arguments], capture_output=True, text=True)
    if not saved.exists():
        pytest.skip(f"cannot make a small disk: {done.stderr}")
    disk.rmdir()
    saved.rename(disk)
    return done


@pytest.mark.parametrize("kilobytes", [300, 4500])
def test_a_full_disk_gets_one_line_and_the_next_run_finishes(undisturbed, finish, lake, kilobytes):
    full = run_on_a_small_disk(lake, kilobytes, undisturbed.library, "--lake", lake, "--workers", "1")
    assert full.returncode == 1 and "Traceback" not in full.stderr, full.stderr
    assert full.stderr.splitlines()[-1].startswith("error: The disk is full.")
    print(f"full at commit {read_latest(Store(lake)).number}")
    if read_latest(Store(lake)).number:
        assert contents(lake).keys() == undisturbed.contents.keys()
    finish(lake)
