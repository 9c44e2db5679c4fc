"""The many ways in which books print a key."""

import pytest

from lorelake_core.books.documents.model import Document, Line, Page
from support.books import NAMES, PROSE, read_document, read_pages, rooms
from support.pdfs import At, Sheet, Text, heading, run_in

TITLE = heading("The Keep", 18)


@pytest.mark.parametrize(
    ("form", "keys"),
    [
        *[(form, "1 2 3 4") for form in ("{}.", "{}:", "{})", "({})", "[{}]", "#{} -", "{} –", "{}")],
        *[(form, "1 2 3 4") for form in ("Room {}:", "AREA {} -", "Raum {}:", "Salle {} :", "Área {}.", "Stanza {}.")],
        ("{} -", "A B C D"),
        ("{}.", "I II III IV V"),
        ("{}.", "H1 H2 H3 H4"),
        ("{}", "1.1 1.2 1.3 1.4"),
        ("Area {} –", "1-1 1-2 1-3 1-3a 1-4"),
        ("{}", "A.1 A.2 A.3 A.4"),
        ("{}", "L1-01 L1-02 L1-03 L1-04"),
        ("{}.", "1A 1B 1C 1D"),
        ("{}.", "1 2 2a 2b 3"),
        ("{}.", "301 302 303 304"),
        ("{}", "0102 0105 0304 0711"),
        ("{}.", "01 02 03 04"),
        ("{}.", "0 1 2 3"),
        ("{}.", "1 2 4 5"),
    ],
)
def test_forms_of_key(tmp_path, form, keys):
    reading = read_pages(tmp_path, [TITLE, *rooms(keys.split(), form)])
    assert reading.outline == [("The Keep", [keys])]
    assert [area.name for area in reading.areas] == NAMES[: len(keys.split())]


@pytest.mark.parametrize("shared", ["3 to 5", "3-5", "3, 4, 5", "3, 4 and 5", "3 à 5", "3, 4 et 5"])
def test_each_member_of_a_range_is_an_area_with_the_shared_entry(tmp_path, shared):
    reading = read_pages(tmp_path, [TITLE, *rooms([1, 2, shared, 6])])
    assert reading.keys == list("123456")
    assert reading.texts["the-keep/1/3"] == reading.texts["the-keep/1/5"] != ""


@pytest.mark.parametrize(
    "form",
    ["A{}. {} (CR 2)", "A{}. {}    MODERATE 1", "{}. {} CR 1/2", "0{} // {}", "Room #{} ({})", "{} · {}", "No. {} {}"],
)
def test_a_name_is_clean_of_ratings_and_ornament(tmp_path, form):
    page = [part for key in range(4) for part in (heading(form.format(key + 1, NAMES[key])), PROSE)]
    assert [area.name for area in read_pages(tmp_path, [TITLE, *page]).areas] == NAMES[:4]


@pytest.mark.parametrize("counts", [(4, 2, 6, 3, 8, 7), (2, 3, 4, 5, 6, 7)])
def test_creatures_counted_in_the_type_of_the_keys_are_not_keys(tmp_path, counts):
    page = [TITLE]
    for key, count in enumerate(counts):
        page += [heading(f"{key + 1} {NAMES[key]}"), PROSE, heading(f"{count} Troglodytes"), "AC 5, HD 2, by the wall."]
    reading = read_pages(tmp_path, page)
    assert reading.outline == [("The Keep", ["1 2 3 4 5 6"])]
    assert [area.name for area in reading.areas] == NAMES[:6]


def test_the_parts_of_an_area_under_smaller_headings(tmp_path):
    keys = ["X1", "X2", "X2a", "X2b", "X3", "X3a", "X3b", "X4"]
    page = [part for key in keys for part in (heading(f"{key}. Cell", 13 if len(key) == 2 else 11), PROSE)]
    assert read_pages(tmp_path, [TITLE, *page]).outline == [("The Keep", [" ".join(keys)])]


def test_a_key_after_its_name(tmp_path):
    page = [part for key in range(4) for part in (heading(f"{NAMES[key]} ({key + 1})"), PROSE)]
    reading = read_pages(tmp_path, [TITLE, *page])
    assert [(area.key, area.name) for area in reading.areas] == list(zip("1234", NAMES, strict=False))


def test_a_key_that_lost_its_dot_or_its_bold_type(tmp_path):
    page = [*rooms([1, 2]), run_in("3 Pantry.", PROSE), f"4. Larder. {PROSE}", *rooms([5, 6])]
    assert read_pages(tmp_path, [TITLE, *page]).keys == list("123456")


def test_keys_in_two_types_that_fill_each_others_gaps(tmp_path):
    page = [(Text(f"{key}.", bold=True, italic=key in (2, 5, 6)), Text(f"Hall. {PROSE}")) for key in range(1, 9)]
    assert read_pages(tmp_path, [TITLE, *page]).outline == [("The Keep", ["1 2 3 4 5 6 7 8"])]


def test_a_bracket_that_only_opens_a_name_is_not_the_name(tmp_path):
    page = [part for key in range(1, 5) for part in (heading(f"{key}. (Mostly) Dry Well"), PROSE)]
    assert {area.name for area in read_pages(tmp_path, [TITLE, *page]).areas} == {"(Mostly) Dry Well"}


def test_an_unkeyed_room_has_a_door_and_a_part_of_a_room_has_none(tmp_path):
    unkeyed = [run_in("Alcove:", "A vase stands here."), run_in("Treasury:", "The door is locked. Gold lies within.")]
    reading = read_pages(tmp_path, [TITLE, *rooms([1, 2]), *unkeyed, *rooms([3, 4])])
    assert reading.keys == ["1", "2", "Treasury", "3", "4"]


def test_counts_and_cross_references_are_not_keys(tmp_path):
    noise = [run_in("3 Orcs:", "AC 14, HD 1"), "Area 4 contains the key.", "3. Damp Passage lies beyond."]
    reading = read_pages(tmp_path, [TITLE, *rooms([1, 2]), *noise, run_in("3. Well.", PROSE), *rooms([4])])
    assert [area.name for area in reading.areas] == ["Guard Room", "Great Hall", "Well", "Guard Room"]


def test_a_key_set_as_one_paragraph(tmp_path):
    reading = read_pages(tmp_path, [TITLE, "Map key: 1. Gate. 2. Yard with a dog. 3. Well. 4. Stable. 5. Hall."])
    assert list(reading.texts.values())[:2] == ["1. Gate.", "2. Yard with a dog."]
    assert reading.keys == list("12345")


def test_boxes_scattered_over_a_map_are_put_in_key_order(tmp_path):
    order = [4, 1, 6, 2, 7, 5, 3]
    boxes = [At(60 + 260 * (n % 2), 130 + 85 * n, box, 220) for n, box in enumerate(rooms(order))]
    assert read_pages(tmp_path, Sheet(top=[TITLE], placed=boxes)).outline == [("The Keep", ["1 2 3 4 5 6 7"])]


def test_a_room_left_without_a_key_among_keyed_ones(tmp_path):
    page = [*rooms([1, 2]), run_in("Jail Area:", PROSE), run_in("Pit Trap:", PROSE), *rooms([3, 4])]
    assert read_pages(tmp_path, [TITLE, *page]).keys == ["1", "2", "Jail Area", "3", "4"]


def test_places_with_names_and_no_keys(tmp_path):
    names = ["Gatehouse", "Great Hall", "The Long Drop", "Kitchen", "Crypt"]
    page = [part for name in ["Background", *names] for part in (heading(name, 13), f"{PROSE} {PROSE}")]
    assert read_pages(tmp_path, [TITLE, *page]).keys == names


def document_of(texts, origin):
    lines = [
        Line(text, 50, 50 + 30 * n, 550, 60 + 30 * n, "", 10 + n % 3 * 0.4, False, False, len(text), 0, n, "body")
        for n, text in enumerate(texts)
    ]
    return Document("", [Page(1, 612, 792, "\n".join(texts), origin, [], lines)])


def test_circled_keys():
    document = document_of([f"{key} {name}. {PROSE}" for key, name in zip("ⒶⒷⒸⒹ", NAMES, strict=False)], "ocr")
    assert read_document(document).keys == list("ABCD")


def test_numbers_that_ocr_misread():
    printed = ["l.", "2.", "3,", "4.", "S.", "6.", "7.", "8.", "9.", "1O.", "Il."]
    document = document_of([f"{key} Guard Room: {PROSE}" for key in printed], "ocr")
    assert read_document(document).keys == [str(number) for number in range(1, 12)]


@pytest.mark.parametrize(
    ("names", "prose"),
    [
        ("Wachstube,Langer Gang,Bärenhöhle,Zugbrücke", "An der Wand im Norden steht eine Truhe."),
        ("Salle de garde,Couloir,Caverne des ours,Pont", "Un coffre est posé contre le mur nord."),
        ("Sala de guardia,Pasillo,Cueva del oso,Puente", "Hay un cofre junto a la pared norte."),
        ("Stanza delle guardie,Corridoio,Grotta,Ponte", "Un forziere poggia sulla parete."),
    ],
)
def test_other_languages_get_their_areas_and_kinds(tmp_path, names, prose):
    page = [f"{key}. {name}. {prose}" for key, name in enumerate(names.split(","), 1)]
    areas = read_pages(tmp_path, [TITLE, *page]).areas
    assert [area.name for area in areas] == names.split(",")
    assert [area.kind for area in areas] == ["room", "corridor", "cave", "landmark"]


def test_keys_in_the_rows_of_a_table(tmp_path):
    rows = [("Room", "Found there"), *((str(key), f"{key + 1} bats") for key in range(1, 6))]
    cells = [At(60 + 130 * x, 140 + 16 * y, cell) for y, row in enumerate(rows) for x, cell in enumerate(row)]
    sheet = Sheet(
        top=[TITLE], placed=[*cells, At(60, 260, "The floor of room 2 is wet, and the door of room 4 is shut.")]
    )
    assert read_pages(tmp_path, sheet).keys == list("12345")


def test_keys_after_a_word_of_an_unknown_language(tmp_path):
    prose = "Kurz pokrywa stare kamienie pod zimnym sklepieniem. "
    names = ["Wartownia", "Studnia", "Kaplica", "Zbrojownia", "Loch"]
    page = [part for key, name in enumerate(names, 1) for part in (heading(f"Komnata {key}: {name}"), prose * key)]
    assert [area.name for area in read_pages(tmp_path, [TITLE, *page]).areas] == names


def test_boxes_round_a_map_are_chained_in_the_order_of_their_keys(tmp_path):
    corners = {1: (54, 120), 4: (54, 420), 2: (330, 120), 3: (330, 420)}
    placed = [
        item
        for key, (x, y) in corners.items()
        for item in (At(x, y, heading(f"#{key} - {NAMES[key]}")), At(x, y + 16, PROSE, 220))
    ]
    assert read_pages(tmp_path, Sheet(top=[TITLE], placed=placed)).keys == list("1234")


def test_a_title_that_ends_in_a_number_is_not_the_first_key(tmp_path):
    page = [part for key in range(1, 6) for part in (heading(f"{key}. {NAMES[key]}"), PROSE)]
    assert read_pages(tmp_path, [heading("Keep 0", 22), *page]).keys == list("12345")
