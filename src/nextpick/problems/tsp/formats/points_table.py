"""Tables with a city to a row."""

from collections.abc import Iterator
from dataclasses import replace

from nextpick.core.document import Grid, TableOptions
from nextpick.core.errors import InputError
from nextpick.core.limits import CITIES
from nextpick.core.settings import require
from nextpick.files.parsed import Parsed
from nextpick.files.tables import angles, columns
from nextpick.files.tables.cells import TOTAL, is_counting, is_number, labels_from
from nextpick.problems.tsp.formats import coordinates, wkt
from nextpick.problems.tsp.formats.sheet import Sheet, SheetTSP

HEADER_SEARCH_ROWS, SAMPLED_ROWS = 50, 100


def holds_coordinate(cell: str) -> bool:
    return is_number(cell) or angles.is_marked(cell) or _holds_position(cell)


def _holds_position(cell: str) -> bool:
    return bool(wkt.GEOMETRY.match(cell) or angles.split_pair(cell))


def find_header(grid: Grid, options: TableOptions) -> tuple[int, list[int]] | None:
    """The row that names the coordinates, and their columns."""
    for index, chosen in _headers(grid.rows[:HEADER_SEARCH_ROWS], options):
        # A title may mention the coordinates too, but no numbers stand beneath it.
        beneath = grid.rows[index + 1 : index + 2]
        if chosen and not (
            beneath
            and not any(map(holds_coordinate, beneath[0]))
            and columns.coordinates(beneath[0])
        ):
            for above, row in enumerate(grid.rows[:index]):
                data = all(each < len(row) and holds_coordinate(row[each]) for each in chosen)
                if data and (len(chosen) > 1 or _holds_position(row[chosen[0]])):
                    raise InputError(
                        f"{grid.where(above)} holds a point, but the header is on a later line"
                    )
            return index, chosen
    return None


def _headers(
    rows: list[list[str]], options: TableOptions
) -> Iterator[tuple[int, list[int] | None]]:
    """Each possible header and its coordinate columns. Separate axes win over one position."""
    if options.columns is not None:
        if not all(str(wanted).isdecimal() for wanted in options.columns):
            yield from enumerate(columns.all_named(row, options.columns) for row in rows)
        return
    for index, row in enumerate(rows):
        if sum(map(is_number, row)) < 2:
            yield index, columns.coordinates(row)
    for index, row in enumerate(rows[:-1]):
        if not any(map(holds_coordinate, row)):
            yield index, coordinates.position_column(row, rows[index + 1])


def parse_with_header(grid: Grid, row: int, chosen: list[int], options: TableOptions) -> Parsed:
    header = grid.rows[row]
    said = options.columns is not None or len(chosen) == 1 or columns.on_globe(header, chosen)
    require(
        bool(said) or options.metric not in coordinates.GLOBE_METRICS,
        "x and y may each be the latitude; name it first with --columns, as in y,x",
    )
    return build(header, grid.below(row + 1), chosen, options)


def parse_bare(grid: Grid, options: TableOptions) -> Parsed:
    """A list of points whose columns have no usual names. The first row may be a header."""
    has_header = not any(map(holds_coordinate, grid.rows[0]))
    header, body = (grid.rows[0], grid.below(1)) if has_header else ([], grid)
    require(bool(body.rows), "it holds no points; if it should, name the --delimiter")
    if options.columns is not None:
        return build(header, body, columns.required(header, options.columns), options)
    if options.metric == "cosine" or (options.holds and not has_header and len(body.rows[0]) > 4):
        return parse_vectors(grid, options)
    require(
        not has_header,
        f"no coordinates are known by the names {', '.join(header[:8])}; name them with --columns, "
        "and add --metric haversine if they are latitude and longitude; or say --holds vectors",
    )
    width = len(body.rows[0])
    # Without a header, only its decimals tell a pair from a name such as "10 20".
    few_numbers = sum(map(is_number, body.rows[0])) < 2
    titles = ["position" * (few_numbers and cell.count(".") == 2) for cell in body.rows[0]]
    if position := coordinates.position_column(titles, body.rows[0]):
        return build([], body, position, options)
    for index, row in enumerate(body.rows):
        if len(row) != width:
            raise InputError(
                f"{body.where(index)} has {len(row)} cells, but {body.where(0)} has {width}; "
                "if that is right, choose the coordinates with --columns or name the --delimiter"
            )
    name = _bare_name_column(body)
    chosen = [index for index in range(width) if index != name]
    require(
        len(chosen) == 2 or (len(chosen) == width == 3),
        f"it has {width} columns and no header; choose the coordinates with --columns, "
        "or say --holds vectors",
    )
    return build([], body, chosen, options, name)


def parse_vectors(grid: Grid, options: TableOptions) -> Parsed:
    """Every column of numbers is a coordinate, but for one that names or counts the rows."""
    first = grid.rows[0]
    # pandas numbers a frame's columns from 0, after the cell above its index.
    has_header = not any(map(is_number, first)) or (
        len(first) > 3 and is_counting(first[not is_number(first[0]) :])
    )
    header, body = (first, grid.below(1)) if has_header else ([], grid)
    require(bool(body.rows), "it has a header but no rows")
    if options.columns is not None:
        return build(header, body, columns.required(header, options.columns), options)
    width = max(len(header), *map(len, body.rows))
    indexed = (bool(header) and not header[0]) or (
        len(body.rows) > 3 and is_counting(body.column(0))
    )
    sample = replace(body, rows=body.rows[:SAMPLED_ROWS])
    numeric = [
        index
        for index in range(indexed, width)
        if 2 * sum(map(is_number, sample.column(index))) >= len(sample.rows)
        and not columns.find(header[index : index + 1], (*columns.NAMES, "index"))
    ]
    name = find_names(header, body, numeric, options)
    chosen = [index for index in numeric if index != name]
    require(len(chosen) > 1, "it has fewer than two columns of numbers")
    return build(header, body, chosen, options, 0 if name is None and indexed else name)


def _bare_name_column(body: Grid) -> int | None:
    first_row = body.rows[0]
    if len(first_row) < 3:
        return None
    for index in (0, len(first_row) - 1):
        cells = [row[index] for row in body.rows[:SAMPLED_ROWS]]
        if sum(is_number(cell) or angles.is_marked(cell) for cell in cells) <= len(cells) // 2:
            return index
    ids = labels_from([cell.lstrip("0") or "0" for cell in body.column(0)])
    if ids in (list(range(len(ids))), list(range(1, len(ids) + 1))):
        return 0
    require(
        not isinstance(ids[0], int) or len(set(ids)) < len(ids) or len(first_row) > 3,
        "its first column may be ids or a third coordinate; choose with --columns 2,3 or 1,2,3",
    )
    return None


def build(
    header: list[str], body: Grid, chosen: list[int], options: TableOptions, name: int | None = None
) -> Parsed:
    """The cities with their coordinates in the chosen columns. Each remembers its row."""
    require(bool(body.rows), "it has a header but no rows")
    require(options.cost is None, "it holds no costs for the option 'cost' to choose among")
    CITIES.check(len(body.rows))
    body.check_width(header)
    sums = any(TOTAL.fullmatch(cell) for cell in body.rows[-1][:2]) and len(body.rows) > 1
    require(not sums, f"{body.where(-1)} looks like a total; remove it, or rename the city")
    points, metric, decimal, used = coordinates.parse(header, body, chosen, options)

    if name is None or options.name_column is not None:
        name = find_names(header, body, used, options)
    names = [] if name is None else body.column(name)
    labels = labels_from(names) if any(names) else range(1, len(points) + 1)
    instance = SheetTSP(points, metric=metric, labels=labels)

    origin = columns.titles(header, used)
    number_columns = used if len(used) == len(chosen) > 1 else []
    axes = ("latitude", "longitude") if metric == "haversine" else "xyz" * (len(chosen) <= 3)
    titles = dict(zip(number_columns, axes, strict=False)) | {name: "name"}
    width = max(len(header), *map(len, body.rows))
    header = header + [titles.get(i, f"column {i + 1}") for i in range(len(header), width)]
    instance.sheet = Sheet(header, body.rows, number_columns, body.delimiter, decimal)
    return Parsed(instance, origin)


def find_names(header: list[str], body: Grid, used: list[int], options: TableOptions) -> int | None:
    """The column of names: the user's, or one with a usual title, or the first of text."""
    if options.name_column is not None:
        name = columns.named(header, options.name_column)
        require(name is not None, f"there is no column {options.name_column!r}")
        return name
    text = (
        i for i, cell in enumerate(body.rows[0]) if i not in used and cell and not is_number(cell)
    )
    usual = columns.name_column(header, used)
    return next(text, None) if usual is None else usual
