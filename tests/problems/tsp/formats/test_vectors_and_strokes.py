"""Tables of vectors and of strokes, Hamiltonian cycles, and SVG, GPX and KML."""

import csv
from itertools import pairwise, permutations, product
from xml.etree import ElementTree

import numpy as np
import pandas as pd
import pytest
from openpyxl import load_workbook
from scipy.spatial.distance import pdist

from nextpick import TSP, InputError, NoSolutionError, read, solve, write

VECTORS = np.random.default_rng(0).integers(1, 99, (7, 6)) / 4
WORDS = list("abcdefg")
STROKES = np.random.default_rng(1).integers(99, size=(5, 4))


@pytest.mark.parametrize(
    ("text", "options"),
    [
        (pd.DataFrame(VECTORS).to_csv(), {"holds": "vectors"}),
        (pd.DataFrame(VECTORS, WORDS).to_csv(), {"metric": "cosine"}),
        (pd.DataFrame(VECTORS, WORDS).to_csv(header=False, sep=" "), {"metric": "cosine"}),
        (pd.DataFrame(VECTORS).to_csv(header=False, index=False), {"holds": "points"}),
        (
            pd.DataFrame(VECTORS).add_prefix("e").assign(id=range(10, 17), word=WORDS).to_csv(),
            {"holds": "vectors"},
        ),
        (
            pd.DataFrame(VECTORS).add_prefix("e").assign(age=3).to_csv(index=False),
            {"columns": [f"e{axis}" for axis in range(6)]},
        ),
    ],
)
def test_a_table_of_vectors(read_content, text, options):
    assert read_content(text, **options).points.tolist() == VECTORS.tolist()


def test_a_fault_in_the_first_row_does_not_make_its_column_the_names(read_content):
    text = pd.DataFrame(VECTORS).add_prefix("e").astype(object)
    text.iloc[0, 0] = "n/a"
    with pytest.raises(InputError, match="line 2, column 'e0'"):
        read_content(text.to_csv(index=False), holds="vectors")


def test_arrays_of_vectors_and_of_condensed_distances(tmp_path):
    np.save(tmp_path / "vectors.npy", VECTORS)
    np.save(tmp_path / "condensed.npy", pdist(VECTORS))
    instance = read(tmp_path / "vectors.npy")
    result = solve(instance)
    condensed = read(tmp_path / "condensed.npy", holds="distances")
    assert result.objective == pytest.approx(solve(condensed).objective)
    write(tmp_path / "order.csv", instance, result)
    assert (
        pd.read_csv(tmp_path / "order.csv")
        .iloc[:, 1:7]
        .equals(
            pd.DataFrame(VECTORS[result.solution], columns=[f"x{axis}" for axis in range(1, 7)])
        )
    )


@pytest.mark.parametrize(
    ("layout", "data"),
    [("EDGE_LIST", "1 3\n3 2\n2 4\n4 1\n1 2\n3 1\n-1"), ("ADJ_LIST", "1 2 3 4 -1\n2 3 4 -1\n-1")],
)
def test_a_hamiltonian_cycle(read_content, layout, data):
    text = f"TYPE : HCP\nDIMENSION : 4\nEDGE_DATA_FORMAT : {layout}\nEDGE_DATA_SECTION\n{data}\n"
    assert solve(read_content(text)).labels in ([1, 3, 2, 4], [1, 4, 2, 3])
    with pytest.raises(NoSolutionError):
        solve(read_content(text + "FIXED_EDGES :\n1 2\n-1\nEOF\n"))
    with pytest.raises(InputError, match="truncated"):
        read_content(text[:-8])


def least_travel(strokes):
    ends = strokes.reshape(-1, 2, 2)
    return min(
        sum(np.hypot(*(ends[a, 1 - up] - ends[b, down])) for (a, up), (b, down) in pairwise(drawn))
        for order in permutations(range(len(ends)))
        for flips in product((0, 1), repeat=len(ends))
        for drawn in [zip(order, flips, strict=True)]
    )


def lines_in(path):
    root = ElementTree.parse(path).getroot()
    assert {element.tag.partition("}")[2] for element in root.iter()} == {"svg", "g", "polyline"}
    texts = [line.get("points") for line in root.iterfind(".//{*}polyline")]
    return [[float(number) for number in text.replace(",", " ").split()] for text in texts]


def test_strokes_are_ordered_and_flipped_for_the_least_travel(read_content, tmp_path):
    table = pd.DataFrame(STROKES, columns=["X1", "Y1", "X2", "Y2"]).assign(pen=list("vwxyz"))
    instance = read_content(table.to_csv(index=False))
    result = solve(instance)
    for suffix in ("csv", "svg", "xlsx"):
        write(tmp_path / f"drawn.{suffix}", instance, result)
    drawn = pd.read_csv(tmp_path / "drawn.csv")
    ends = drawn.iloc[:, :4].to_numpy()
    travel = np.hypot(*(ends[1:, :2] - ends[:-1, 2:]).T)
    assert travel.sum() == pytest.approx(least_travel(STROKES))
    assert drawn.to_next[:-1].tolist() == pytest.approx(travel)
    given = STROKES[["vwxyz".index(pen) for pen in drawn.pen]]
    assert (np.where(drawn[["flipped"]] == "yes", np.roll(given, 2, axis=1), given) == ends).all()
    assert lines_in(tmp_path / "drawn.svg") == ends.tolist()
    rows = list(load_workbook(tmp_path / "drawn.xlsx").active.values)[1:]
    assert [list(row[:4]) for row in rows] == ends.tolist()


def test_bare_strokes_and_a_closed_tour_of_them(read_content, tmp_path):
    text = pd.DataFrame(STROKES).to_csv(header=False, index=False)
    for start in range(2):
        instance = read_content(text, holds="strokes").with_ends(True, start)
        write(tmp_path / "drawn.svg", instance, solve(instance))
        drawn = {frozenset({(a, b), (c, d)}) for a, b, c, d in lines_in(tmp_path / "drawn.svg")}
        assert drawn == {frozenset({(a, b), (c, d)}) for a, b, c, d in STROKES.tolist()}


def test_a_tour_is_one_upright_line(tmp_path):
    instance = TSP([[0, 0], [4, 0], [0, 3]])
    write(tmp_path / "tour.svg", instance, solve(instance, initial=[0, 1, 2]))
    assert lines_in(tmp_path / "tour.svg") == [[0, 3, 4, 3, 0, 0, 0, 3]]
    with pytest.raises(InputError, match="two coordinates"):
        write(tmp_path / "tour.svg", TSP(VECTORS), solve(TSP(VECTORS)))


@pytest.mark.parametrize("suffix", ["gpx", "kml"])
def test_a_route_for_a_device_reads_back_with_its_names_as_text(tmp_path, suffix):
    names = ["<b>A&B</b>", "]]>\x01", "Zoë", "=1+1"]
    with (tmp_path / "stops.csv").open("w", newline="", encoding="utf-8") as file:
        rows = zip(names, (1e-7, 2, 3, -4), (190, 2, -3.25, 4), strict=True)
        csv.writer(file).writerows([("name", "lat", "lon"), *rows])
    instance = read(tmp_path / "stops.csv").with_ends(False)
    result = solve(instance)
    write(tmp_path / f"route.{suffix}", instance, result)
    again = read(tmp_path / f"route.{suffix}")
    assert list(again.labels) == [name.replace("\x01", "\ufffd") for name in result.labels]
    assert again.legs(np.arange(4))[:3].sum() == pytest.approx(result.objective)
