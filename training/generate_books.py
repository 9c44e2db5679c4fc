"""Write labelled training books: a PDF and a `.truth.json` for each.

python training/generate_books.py OUT --count 300 --seed 0
"""

import argparse
from pathlib import Path

from made_books.books import write_book


def main() -> None:
    """Write the books that the command line asks for."""
    parser = argparse.ArgumentParser(description="Write labelled training books.")
    parser.add_argument("out", type=Path, help="the folder to write into")
    parser.add_argument("--count", type=int, default=300, help="how many books")
    parser.add_argument("--seed", type=int, default=0, help="the same seed gives the same books")
    arguments = parser.parse_args()
    arguments.out.mkdir(parents=True, exist_ok=True)
    for number in range(arguments.count):
        write_book(arguments.out, arguments.seed, number)


if __name__ == "__main__":
    main()
