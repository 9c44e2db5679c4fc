"""Small keyed books, and a way to dispute any reading of them."""

from lorelake_core.books.disputes.books import judge
from lorelake_core.books.survey.windows import WindowAnswer, survey_windows
from support.answers import area, census_of, within
from support.pdfs import At, Text, run_in

NAMES = ["Gate", "Kennel", "Armoury", "Chapel", "Cistern", "Larder", "Gallery", "Vault", "Forge", "Ossuary"]
PROSE = "A low room with a stone floor, and a door in the north wall that has swollen in its frame."


def entries(*numbers, form="{}."):
    return [run_in(f"{form.format(number)} {NAMES[number - 1]}.", PROSE) for number in numbers]


def areas_on(page, *numbers):
    return [area(str(number), NAMES[number - 1], page) for number in numbers]


def map_labels(*keys):
    return [At(90 + 47 * place, 520 + 61 * (place % 4), Text(str(key), 9)) for place, key in enumerate(keys)]


def dispute_reading(document, survey, census=None, window_pages=50, **options):
    """The disputes about a model's survey. `census` is the survey that its census believed, if that differs."""
    answers = []
    for window in survey_windows(len(document.pages), window_pages):
        answers.append(WindowAnswer("claude", "survey", *window, within(survey, *window)))
        answers.append(WindowAnswer("claude", "census", *window, census_of(within(census or survey, *window))))
    return judge(document, answers, **options).disputes


def brief(disputes):
    return [(dispute.kind, dispute.key, dispute.page, dispute.verdict) for dispute in disputes]
