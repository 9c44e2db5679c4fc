from support.lakes import refresh, rows, write_map


def test_only_objects_wholly_beyond_the_box_round_the_river_count(library, lake):
    cut_by_a_bridge_and_bent = [(40, 0, 50, 40), (40, 50, 50, 80), (40, 80, 65, 100)]
    touching_left, on_bridge, in_bend, touching_right = (
        (30, 0, 40, 10),
        (38, 42, 52, 48),
        (55, 0, 64, 10),
        (65, 20, 75, 30),
    )
    houses = [touching_left, on_bridge, in_bend, touching_right, (80, 50, 90, 60)]
    write_map(library / "vertical.png", river=cut_by_a_bridge_and_bent, house=houses)
    write_map(library / "horizontal.png", size=(40, 200), river=[(0, 60, 40, 130)], tree=[(0, 130, 6, 136)])
    write_map(library / "dry.png", house=houses)
    refresh(lake, library)
    query = "select name, target, side, answer, list_sort(boxes), list_sort(points) from side_counts"
    assert rows(lake, f"{query} join sources using (source_id) order by all") == [
        ("horizontal.png", "house", "above", 0, [], []),
        ("horizontal.png", "house", "below", 0, [], []),
        ("horizontal.png", "tree", "above", 0, [], []),
        ("horizontal.png", "tree", "below", 1, [[0, 130, 6, 136]], [[3, 133]]),
        ("vertical.png", "house", "left", 1, [[30, 0, 40, 10]], [[35, 5]]),
        ("vertical.png", "house", "right", 2, [[65, 20, 75, 30], [80, 50, 90, 60]], [[70, 25], [85, 55]]),
        ("vertical.png", "tree", "left", 0, [], []),
        ("vertical.png", "tree", "right", 0, [], []),
    ]
