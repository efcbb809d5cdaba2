"""The ways to write costs: matrices among other columns, rows of legs, and JSON."""

import json
from itertools import combinations, permutations, product

import numpy as np
import pandas as pd
import pytest

from nextpick import InputError

ROADS = np.array(
    [[0, 5, 9, 4, 7], [6, 0, 2, 8, 3], [9, 2, 0, 1, 6], [4, 8, 1, 0, 2], [7, 3, 6, 2, 0]]
)
TOWNS = ["Ash", "Birch", "Cedar", "Elm", "Fir"]
FRAME = pd.DataFrame(ROADS, TOWNS, TOWNS)
REMARKS = ["", "", "closed", "", "12"]


def lines(rows):
    return "".join(",".join(map(str, row)) + "\n" for row in rows)


def legs(pairs, names=TOWNS):
    return lines([names[a], names[b], ROADS[a, b]] for a, b in pairs)


ALL = list(permutations(range(5), 2))
FORMS = {
    "id and name": lines(
        [["id", "name", *TOWNS], *([7 * i, TOWNS[i], *ROADS[i]] for i in range(5))]
    ),
    "name and street": lines([TOWNS[i], f"{i} Mill Road", *ROADS[i]] for i in range(5)),
    "number and name": lines([i + 1, TOWNS[i], *ROADS[i]] for i in range(5)),
    "names last": lines([*ROADS[i], TOWNS[i]] for i in range(5)),
    "names last, shuffled": FRAME[TOWNS[::-1]].assign(town=TOWNS).to_csv(index=False),
    "names last, no corner": FRAME.assign(z=TOWNS)
    .iloc[:, [4, 3, 2, 1, 0, 5]]
    .to_csv(index=False)
    .replace("z", ""),
    "legs below counts": "5,20\n" + legs(ALL),
    "remarks": FRAME.assign(Remarks=REMARKS).to_csv(),
    "remarks without a header": lines([TOWNS[i], *ROADS[i], "open" * (i == 2)] for i in range(5)),
    "remarks without names": FRAME.assign(Remarks="open").to_csv(index=False),
    "no corner": FRAME.to_csv(index_label=False),
    "legs": "from,to,cost\n" + legs(ALL),
    "legs without a header": legs(ALL),
    "legs with a diagonal": "Roads\nA,B,km\n" + legs(product(range(5), repeat=2)),
    "legs among columns": "note,Distance (km),To,From\n"
    + lines(["x", ROADS[a, b], TOWNS[b], TOWNS[a]] for a, b in ALL),
    "JSON": json.dumps({"unit": "km", "labels": TOWNS, "distance_matrix": ROADS.tolist()}),
    "JSON cities": json.dumps(
        {"cities": [{"name": town} for town in TOWNS], "costs": ROADS.tolist()}
    ),
    "JSON objects": FRAME.to_json(orient="index"),
    "JSON rows": json.dumps(dict(zip(TOWNS, ROADS.tolist(), strict=True))),
    "JSON split": FRAME[TOWNS[::-1]].to_json(orient="split"),
    "JSON legs": json.dumps(
        [{"from": TOWNS[a], "to": TOWNS[b], "cost": int(ROADS[a, b])} for a, b in ALL]
    ),
}


@pytest.mark.parametrize("form", FORMS)
def test_every_form_gives_the_same_costs(read_content, form):
    instance = read_content(FORMS[form])
    assert (instance.labels, instance.metric.table.tolist()) == (TOWNS, ROADS.tolist())


@pytest.mark.parametrize(
    "content",
    [
        json.dumps(ROADS.tolist()),
        legs(ALL, range(5)),
        legs(ALL, np.arange(5.0)),
        legs(ALL, [10, 20, 30, 40, 500]),
        pd.DataFrame(ROADS).to_csv(index=False),
        pd.DataFrame(ROADS).to_csv(header=False),
    ],
    ids=range(6),
)
def test_costs_between_numbered_cities(read_content, content):
    assert read_content(content).metric.table.tolist() == ROADS.tolist()


def test_legs_that_are_listed_once_go_both_ways(read_content):
    upper = np.triu(ROADS)
    assert np.array_equal(
        read_content(legs(combinations(range(5), 2))).metric.table, upper + upper.T
    )


@pytest.mark.parametrize("names", [TOWNS, range(5)])
def test_missing_legs_are_forbidden_only_on_request(read_content, names):
    ring = legs([(0, 1), (1, 2), (2, 3), (3, 4), (4, 0)], names)
    with pytest.raises(InputError, match=r"--holds edges .* --holds arcs"):
        read_content(ring)
    assert read_content(ring, holds="edges").metric.table[0].tolist() == [0, 5, np.inf, np.inf, 7]
    assert read_content(ring, holds="arcs").metric.table[0].tolist() == [0, 5, *[np.inf] * 3]


def test_json_objects_may_hold_one_triangle(read_content):
    instance = read_content('{"a": {"b": 1, "c": 2}, "b": {"c": 3}}')
    assert instance.metric.table.tolist() == [[0, 1, 2], [1, 0, 3], [2, 3, 0]]


def test_points_on_a_lattice_stay_points(read_content):
    cube = list(product(range(3), repeat=3))
    assert read_content(lines(cube)).points.tolist() == list(map(list, cube))


@pytest.mark.parametrize(
    ("content", "cause", "options"),
    [
        (
            "from,to,km,minutes\n" + lines([TOWNS[a], TOWNS[b], 1, ROADS[a, b]] for a, b in ALL),
            "--columns",
            {"columns": ["from", "to", "minutes"]},
        ),
        (
            json.dumps({"distances": (2 * ROADS).tolist(), "durations": ROADS.tolist()}),
            "--sheet from distances, durations",
            {"sheet": "durations"},
        ),
    ],
    ids=range(2),
)
def test_one_of_several_costs_must_be_chosen(read_content, content, cause, options):
    with pytest.raises(InputError, match=cause):
        read_content(content)
    assert read_content(content, **options).metric.table.tolist() == ROADS.tolist()


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        (legs(ALL[:-1]), "from 'Fir' to 'Elm'"),
        (legs(ALL) + "Ash,Birch,99\n", "line 21: another row"),
        (legs(ALL).replace("Ash,Cedar,9", "Ash,Cedar,far"), "line 2, the cost"),
        (FRAME[:-1].to_csv(), "--columns"),
        (FRAME[1:].to_csv(), "--columns"),
        (FRAME.assign(Total=1).T.assign(Total=1).to_csv(), "line 7 looks like a total"),
        ("Ash\nBirch,3\nCedar,8,5\nElm,9,9,6\nFir,4,7,9,2\nOak,1,2,3,4,5\n", "lack a city"),
        (json.dumps({"names": TOWNS[1:], "matrix": ROADS.tolist()}), "4 names for 5 rows"),
        (json.dumps(ROADS.tolist()).replace("8", "null", 1), "row 2, the distance to '4'"),
        ('{"a": {"a": 0}, "a": {"a": 1}}', "'a' twice"),
    ],
    ids=range(10),
)
def test_no_cost_is_dropped_or_guessed_at(read_content, content, cause):
    with pytest.raises(InputError, match=cause):
        read_content(content)
