import csv
import json

import numpy as np
import openpyxl
import pytest
from matplotlib.figure import Figure
from support import FERRY_STOPS

from nextpick import TSP, InputError, plot_tour, read, solve, write

HOSTILE = 'name,x,y,note\n=1+1,-1,0,@home\n"$\\frac{$ <b>",2,4,-\n007,-1,4,\n'


def table(path, delimiter=","):
    return list(csv.DictReader(path.read_text("utf-8-sig").splitlines(), delimiter=delimiter))


@pytest.fixture
def hostile(tmp_path):
    (tmp_path / "in.csv").write_text(HOSTILE)
    instance = read(tmp_path / "in.csv")
    return instance, solve(instance, initial=[0, 1, 2])


@pytest.mark.parametrize("closed", [True, False])
def test_the_users_rows_come_in_visiting_order_with_their_legs(tmp_path, closed):
    instance = read(FERRY_STOPS).with_ends(closed, start=3)
    result = solve(instance)
    write(tmp_path / "out.csv", instance, result)
    rows, own = table(tmp_path / "out.csv"), table(FERRY_STOPS)
    assert [{key: row[key] for key in own[0]} for row in rows] == [own[i] for i in result.solution]
    assert rows[0]["name"] == "Dræg Sound"
    legs = [float(row["to_next_km"]) for row in rows if row["to_next_km"]]
    assert (len(legs), sum(legs)) == (11 + closed, pytest.approx(result.objective))
    assert float(rows[-1]["from_start_km"]) == pytest.approx(sum(legs[:11]))
    assert read(tmp_path / "out.csv").labels == result.labels


def test_the_delimiter_and_decimal_mark_are_the_inputs(tmp_path):
    (tmp_path / "in.csv").write_text("x;y\n0;0\n1,5;0\n")
    instance = read(tmp_path / "in.csv")
    write(tmp_path / "out.csv", instance, solve(instance))
    assert table(tmp_path / "out.csv", ";")[0]["to_next"] == "1,5"


def test_names_are_not_formulas_in_a_csv_file(tmp_path, hostile):
    write(tmp_path / "out.csv", *hostile)
    first = table(tmp_path / "out.csv")[0]
    assert (first["name"], first["note"], first["x"]) == ("'=1+1", "'@home", "-1")


def test_names_are_text_in_a_workbook(tmp_path, hostile):
    write(tmp_path / "out.xlsx", *hostile)
    page = openpyxl.load_workbook(tmp_path / "out.xlsx").active
    cells = [(page[name].value, page[name].data_type) for name in ("A2", "A4", "B2", "F2")]
    assert cells == [("=1+1", "s"), ("007", "s"), (-1, "n"), (5, "n")]


def test_names_are_text_in_a_notebook(hostile):
    assert "&lt;b&gt;" in hostile[1]._repr_html_()
    assert "<td>12</td>" in hostile[1]._repr_html_()


def test_geojson_is_longitude_first_and_cut_at_the_date_line(tmp_path):
    instance = TSP([(10, 179), (20, -179)], metric="haversine", closed=False, start=0, labels="ab")
    write(tmp_path / "out.geojson", instance, solve(instance))
    route, first, _ = json.loads((tmp_path / "out.geojson").read_text())["features"]
    assert route["geometry"]["coordinates"] == [[[179, 10], [180, 15]], [[-180, 15], [-179, 20]]]
    assert (first["geometry"]["coordinates"], first["properties"]["city"]) == ([179, 10], "a")


def test_a_tour_of_named_cities_is_numbered_from_one(tmp_path):
    instance = TSP(distances=np.ones((5, 5)), labels="abcde")
    write(tmp_path / "out.tour", instance, solve(instance))
    assert sorted((tmp_path / "out.tour").read_text().split()[-7:-2]) == list("12345")


@pytest.mark.parametrize(
    ("name", "cause"), [("in.csv", "also uses"), ("a.geojson", "latitudes"), ("a.pdf", "use .csv")]
)
def test_what_cannot_be_written_is_refused(tmp_path, hostile, name, cause):
    with pytest.raises(InputError, match=cause):
        write(tmp_path / name, *hostile)
    assert [(file.name, file.read_text()) for file in tmp_path.iterdir()] == [("in.csv", HOSTILE)]


@pytest.mark.parametrize(("costs", "unit"), [(None, " km"), ([[0, 2], [3, 0]], "")])
def test_only_a_length_on_the_globe_is_in_kilometres(tmp_path, costs, unit):
    instance = TSP([(10, 20), (11, 21)], metric="haversine", distances=costs)
    result = solve(instance)
    write(tmp_path / "out.csv", instance, result)
    assert "to_next" + unit.replace(" ", "_") in table(tmp_path / "out.csv")[0]
    title = plot_tour(instance, result, Figure().subplots()).get_title()
    assert title.endswith(f"{result.objective:,.9g}{unit}")
