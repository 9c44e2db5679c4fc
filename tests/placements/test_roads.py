from collections import Counter

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from hypothesis.extra.numpy import arrays
from PIL import Image
from pytest import approx
from skimage.measure import label

from support.plans import COLOURS, EAST_SLOPE, paint_bar, plan, town


def degrees(graph):
    return sorted(node.degree for node in graph.road_nodes)


@pytest.mark.parametrize("width", [2, 7, 20])
@pytest.mark.parametrize("angle", [0, 17, 45])
def test_a_crossing_is_one_junction_with_four_links(angle, width):
    image = paint_bar(paint_bar(town(), "road", angle, 160, width), "road", angle + 90, 160, width)

    graph = plan(image)

    (junction,) = (node for node in graph.road_nodes if node.degree > 1)
    assert degrees(graph) == [1, 1, 1, 1, 4]
    assert (junction.x_m, junction.z_m) == approx((0, 0), abs=1 + width / 5)
    assert [link.length_m for link in graph.road_links] == approx([80] * 4, abs=2 + width)
    assert [link.width_m for link in graph.road_links] == approx([width] * 4, abs=1.2 + width / 5)


def test_a_road_in_an_oblong_world_on_a_slope():
    graph = plan(town(road=[(50, 149, 151, 152)]), world=(400, 100), ground=EAST_SLOPE)

    west, east = sorted(graph.road_nodes, key=lambda node: node.x_m)
    assert (west.x_m, west.z_m, east.x_m, east.z_m) == approx((-100, 25, 100, 25), abs=2.1)
    assert (west.y_m, east.y_m) == approx((-0.75, 0.75), abs=0.02)


def test_a_short_link_between_junctions_stays_and_stubs_go():
    ladder = [(60, 20, 63, 180), (80, 20, 83, 180), (63, 100, 80, 103)]
    stub, crumb = (83, 50, 93, 53), (150, 150, 170, 153)

    graph = plan(town(road=[*ladder, stub, crumb]), world=(20, 20))

    assert degrees(graph) == [1, 1, 1, 1, 3, 3]
    assert min(link.length_m for link in graph.road_links) == approx(2, abs=0.2)


@pytest.mark.parametrize(("angle", "median_px"), [(0, 2), (35, 3), (45, 5), (80, 4)])
def test_no_link_crosses_or_follows_a_median(angle, median_px):
    image = paint_bar(town((300, 300)), "road", angle, 270, 40 + median_px)
    image = paint_bar(image, "grass", angle, 290, median_px)

    graph = plan(image)

    assert degrees(graph) == [1, 1, 1, 1] and all(link.length_m > 200 for link in graph.road_links)


def test_a_ring_road_is_one_link_from_a_node_to_itself():
    (link,) = plan(town(road=[(50, 50, 150, 150)], grass=[(55, 55, 145, 145)])).road_links

    assert (link.from_node, link.to_node, link.length_m) == (1, 1, approx(380, abs=5))


def test_a_bridge_carries_its_road_and_makes_none_of_its_own():
    image = town(road=[(0, 98, 200, 103)], river=[(90, 0, 110, 200)], bridge=[(88, 97, 112, 104), (88, 20, 112, 27)])

    assert degrees(plan(image)) == [1, 1]


@given(arrays(bool, (12, 12), fill=st.nothing()), st.sampled_from([1, 2, 9]))
def test_any_paving_gives_a_sound_graph(is_road, zoom):
    is_road = np.kron(is_road, np.ones((zoom, zoom), dtype=bool))
    image = town(is_road.shape)
    image.paste(COLOURS["road"], mask=Image.fromarray(is_road))

    _, nodes, links, *_ = plan(image)

    places = {node.node_id: (node.x_m, node.z_m) for node in nodes}
    assert Counter(end for link in links for end in link[1:3]) == {node.node_id: node.degree for node in nodes}
    assert all(
        (link.points_m[0], link.points_m[-1]) == (places[link.from_node], places[link.to_node]) for link in links
    )
    networks = {node: {node} for node in places}
    for link in links:
        joined = networks[link.from_node] | networks[link.to_node]
        networks |= dict.fromkeys(joined, joined)
    assert len(set(map(frozenset, networks.values()))) <= label(is_road, connectivity=2).max()
