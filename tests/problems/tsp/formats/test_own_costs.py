"""Places joined to their own costs, routing services' replies, and road graphs."""

import csv
import json
from itertools import permutations, product

import numpy as np
import pandas as pd
import pytest
from support import cli, shortest_tour

from nextpick import InputError, NoSolutionError, read, solve, write

NAMES = ["Mill", "Café", "Dock", "Farm", "Gate"]
COSTS = np.array(
    [[0, 5, 9, 4, 7], [6, 0, 2, 8, 3], [19, 12, 0, 1, 6], [4, 8, 11, 0, 2], [7, 13, 6, 22, 0]]
)
STOPS = pd.DataFrame({"id": [3, 1, 5, 2, 4], "name": NAMES, "lat": np.arange(5) + 50.5, "lon": 7.5})
SHUFFLED = pd.DataFrame(COSTS, NAMES, NAMES).iloc[[2, 0, 4, 1, 3], [4, 3, 2, 1, 0]]
BY_ID = pd.DataFrame(COSTS, STOPS.id, STOPS.id).sort_index().sort_index(axis=1)
PAIRS = list(product(range(5), repeat=2))
LEGS = pd.DataFrame(
    [(NAMES[a], NAMES[b], COSTS[a, b], 99) for a, b in PAIRS[::-1]],
    columns=["from", "to", "duration", "distance"],
)


def osrm(**changes):
    places = [{"name": "", "location": [7.5, 50 + city]} for city in range(5)]
    costs = {"durations": COSTS.tolist(), "distances": (10 * COSTS).tolist()}
    return json.dumps({"code": "Ok", "sources": places, "destinations": places} | costs | changes)


def google(failed=None, status="ZERO_RESULTS", **changes):
    def element(a, b):
        seconds = int(COSTS[a, b])
        measures = {"duration": {"text": "", "value": seconds}, "distance": {"value": 10 * seconds}}
        return {"status": status} if (a, b) == failed else {"status": "OK"} | measures

    rows = [{"elements": [element(a, b) for b in range(5)]} for a in range(5)]
    addresses = [f"{name} Road 1, Town" for name in NAMES]
    sides = {"origin_addresses": addresses, "destination_addresses": addresses}
    return json.dumps(sides | {"rows": rows, "status": "OK"} | changes)


def routes(failed=None, pairs=PAIRS[::-1]):
    def element(a, b):
        numbers = {"originIndex": a, "destinationIndex": b, "distanceMeters": 10 * int(COSTS[a, b])}
        found = {"condition": "ROUTE_EXISTS", "duration": f"{COSTS[a, b]}s", "status": {}}
        if (a, b) == failed:
            return numbers | {"distanceMeters": 0, "condition": "ROUTE_NOT_FOUND"}
        return {key: number for key, number in numbers.items() if number} | found

    return json.dumps([element(a, b) for a, b in pairs])


@pytest.fixture
def joined(tmp_path, read_content):
    def read_joined(costs, stops=None, **options):
        (tmp_path / "costs").write_text(costs, encoding="utf-8")
        stops = STOPS.to_csv(index=False) if stops is None else stops
        return read_content(stops, distances=tmp_path / "costs", **options)

    return read_joined


FORMS = {
    "by name": SHUFFLED.to_csv(),
    "in other letters": SHUFFLED.to_csv().upper().replace("É", "E\u0301"),
    "by id": BY_ID.to_csv(),
    "by order": pd.DataFrame(COSTS).to_csv(header=False, index=False),
    "numbered from 0": pd.DataFrame(COSTS).to_csv(),
    "legs": LEGS.iloc[:, :3].to_csv(index=False),
    "bare legs": LEGS.iloc[:, :3].to_csv(index=False, header=False),
    "json": json.dumps({"matrix": COSTS.tolist()}),
    "osrm": osrm(),
    "google": google(),
    "routes": routes(),
}


@pytest.mark.parametrize("form", FORMS)
def test_every_form_gives_the_same_costs_in_the_order_of_the_stops(joined, form):
    stops = STOPS.drop(columns="id") if form == "numbered from 0" else STOPS
    instance = joined(FORMS[form], stops.to_csv(index=False))
    assert (list(instance.labels), instance.entries.tolist()) == (NAMES, COSTS.tolist())
    assert instance.on_globe


@pytest.mark.parametrize(
    "stops", ["\n".join(NAMES), "My stops\n" + STOPS[["name", "id"]].to_csv(index=False)]
)
def test_stops_need_no_coordinates(joined, stops):
    instance = joined(FORMS["by name"], stops)
    assert (list(instance.labels), instance.entries.tolist()) == (NAMES, COSTS.tolist())


def test_names_keep_their_spaces_and_other_numbers_are_no_coordinates(joined):
    spaced = joined(FORMS["by name"].replace("l", "l "), "\n".join(NAMES).replace("l", "l "))
    assert spaced.labels[0] == "Mil l"
    stops = STOPS.rename(columns={"lat": "demand", "lon": "price"}).to_csv(index=False)
    assert joined(osrm(), stops).points is None


def test_frames_arrays_workbooks_and_maps_join_too(tmp_path):
    np.save(tmp_path / "costs.npy", COSTS)
    with pd.ExcelWriter(tmp_path / "costs.xlsx") as book:
        (2 * SHUFFLED).to_excel(book, sheet_name="km")
        SHUFFLED.to_excel(book, sheet_name="minutes")
    places = read(STOPS)
    write(tmp_path / "stops.geojson", places, solve(places, "plain"))
    order = solve(places, "plain").solution
    for stops, costs, cost, rows in (
        (STOPS, SHUFFLED, None, np.arange(5)),
        (STOPS, tmp_path / "costs.npy", None, np.arange(5)),
        (tmp_path / "stops.geojson", tmp_path / "costs.xlsx", "minutes", order),
    ):
        assert (read(stops, distances=costs, cost=cost).entries == COSTS[np.ix_(rows, rows)]).all()


@pytest.mark.parametrize("reply", [osrm(), google(), routes()])
def test_distances_are_chosen_by_name(joined, reply):
    assert joined(reply, cost="distance").entries.tolist() == (10 * COSTS).tolist()
    with pytest.raises(InputError, match="no cost 'fare'; choose from duration"):
        joined(reply, cost="fare")


def test_a_column_of_costs_must_be_chosen(joined):
    assert joined(LEGS.to_csv(index=False), cost="duration").entries.tolist() == COSTS.tolist()
    with pytest.raises(InputError, match="--cost"):
        joined(LEGS.to_csv(index=False))


def test_a_pair_with_no_route_is_forbidden(joined, read_content):
    costs = COSTS.astype(float)
    costs[1, 2] = np.inf
    holed = [[None if np.isinf(each) else each for each in row] for row in costs.tolist()]
    for reply in (osrm(durations=holed), google((1, 2)), routes((1, 2))):
        assert solve(joined(reply)).objective == shortest_tour(costs) > shortest_tour(COSTS)
        assert read_content(reply).entries.tolist() == costs.tolist()
    island = [[0 if a == b else None if 2 in (a, b) else 1 for b in range(5)] for a in range(5)]
    with pytest.raises(NoSolutionError, match="city 'Dock' is cut off"):
        solve(joined(osrm(durations=island)))


@pytest.mark.parametrize(
    ("costs", "message"),
    [
        (SHUFFLED.to_csv().replace("Dock", "Pier"), "the place 'Dock' has no costs"),
        (SHUFFLED.drop(index="Farm", columns="Farm").to_csv(), "the place 'Farm' has no costs"),
        (SHUFFLED.reindex([*NAMES, "Zoo"]).assign(Zoo=1).fillna(1).to_csv(), "also of 'Zoo'"),
        ("0,1,2\n1,0,3\n2,3,0\n", "it has 5 places, but the costs are of 3"),
        (osrm(durations=COSTS[:2].tolist()), "2 origins, but 5 destinations"),
        (osrm(sources=[{"location": [0, 0]}] * 5), "the same places, in the same order"),
        (osrm(durations=[1, 2]), "its durations must be rows"),
        (osrm(sources=[1]), "not a valid reply of OSRM"),
        ('{"code": "TooBig", "message": "Too many"}', "OSRM's error 'TooBig'"),
        (google(status="NOT_FOUND", failed=(0, 3)), "'NOT_FOUND' from place 1 to place 4"),
        (google().replace('], "status": "OK"', '], "status": "REQUEST_DENIED"'), "REQUEST_DENIED"),
        (routes(pairs=list(permutations(range(5), 2))[1:]), "no element from place 1 to place 2"),
    ],
)
def test_faults_are_named(joined, costs, message):
    with pytest.raises(InputError, match=message):
        joined(costs)


def test_a_name_that_two_stops_share_is_refused(joined):
    with pytest.raises(InputError, match="2 places are called 'Mill'"):
        joined(FORMS["by name"], STOPS.to_csv(index=False).replace("Gate", "Mill"))


def test_the_command_writes_the_users_columns_and_costs_and_spares_both_files(tmp_path):
    STOPS.to_csv(tmp_path / "stops.csv", index=False)
    (tmp_path / "times.json").write_text(osrm())
    arguments = "solve", "stops.csv", "--distances", "times.json", "-o"
    assert "OSRM's durations, joined by order" in cli(*arguments, "out.csv", cwd=tmp_path).stderr
    rows = list(csv.DictReader((tmp_path / "out.csv").read_text("utf-8-sig").splitlines()))
    assert list(rows[0]) == [*STOPS, "visit", "to_next", "from_start"]
    assert sum(float(row["to_next"]) for row in rows) == shortest_tour(COSTS)
    assert "also uses that file" in cli(*arguments, "times.json", cwd=tmp_path).stderr
    assert (tmp_path / "times.json").read_text() == osrm()


ROADS = "a,hub,1\nhub,b,2\nhub,c,4\nb,c,9\nc,far,50\n"


@pytest.mark.parametrize(
    "text", [ROADS, "source,target,weight\n" + ROADS, "# roads\n" + ROADS.replace(",", " ")]
)
def test_stops_on_an_edge_list(read_content, tmp_path, text):
    (tmp_path / "stops.csv").write_text("name,note\na,first\nB,\nc,\n")
    for stops in ("a, b,c", ["a", "b", "c"], tmp_path / "stops.csv"):
        result = solve(read_content(text, name="roads.edges", stops=stops))
        assert (result.objective, result.walk.count("hub")) == (14, 3)
    assert solve(read_content(text, stops="all")).objective == 114


def test_one_way_edges_and_dimacs(read_content):
    ring = "1,2,5\n2,3,1\n3,1,1\n"
    assert solve(read_content(ring, stops="1,2")).objective == 4
    assert solve(read_content(ring, stops="1,2", holds="arcs")).walk == [1, 2, 3, 1]
    dimacs = "c a ring\np sp 3 3\na 1 2 5\na 2 3 1\na 3 1 1\n"
    assert solve(read_content(dimacs, stops=[1, 2])).walk == [1, 2, 3, 1]
    with pytest.raises(InputError, match="truncated"):
        read_content(dimacs[:-8], stops=[1, 2])
    with pytest.raises(InputError, match="the stop '7' is not a node"):
        read_content(ring, stops="1,7")
    with pytest.raises(InputError, match="'hub' and 'Hub' may be one node"):
        read_content(ROADS.replace("hub,b", "Hub,b"), stops="a,b")


def test_the_command_prints_the_walk(tmp_path):
    (tmp_path / "roads.csv").write_text(ROADS)
    done = cli("solve", tmp_path / "roads.csv", "--stops", "a,b", "--end", "a")
    assert "'b', 'hub', 'a'" in done.stdout
    assert "5 two-way edges" in done.stderr


def test_a_long_list_of_allowed_legs_stays_sparse(read_content):
    ring = "".join(f"{city},{(city + 1) % 30_000},2\n" for city in range(30_000))
    assert solve(read_content(ring, holds="arcs")).objective == 60_000
