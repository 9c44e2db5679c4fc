from lorelake_warehouse.store import Store
from support.corrections import column, correct, write_two_sites
from support.engine import run_steps


def test_a_correction_is_kept_in_the_bucket_applied_and_undone(s3_lake, library):
    write_two_sites(library / "keep.pdf")
    run_steps(s3_lake, library)
    correct(s3_lake, "add-area", "keep", "4", "--page", 1)
    assert b"Chapel" in Store(s3_lake).read("corrections.toml")
    assert "Chapel" in column(s3_lake, "areas", "name")
    correct(s3_lake, "undo")
    assert "Chapel" not in column(s3_lake, "areas", "name")
