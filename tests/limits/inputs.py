"""An input of a given size for each limit, and a job that says how much of it was taken."""

import json
from contextlib import redirect_stderr, redirect_stdout
from datetime import date
from io import StringIO
from pathlib import Path
from zipfile import ZIP_DEFLATED, ZipFile

import formbook as fb
from formbook.cli import run
from formbook.sentences import Roster, Setting, read_typed


def _saved(*lines, name="results.csv"):
    Path(name).write_text("\n".join(lines), encoding="utf-8")
    return name


def _names(count):
    return [f"Player{number}" for number in range(count)]


def _one_match(file, size):
    return lambda: size * len(fb.read(file))


def nesting(depth):
    text = json.dumps([{"winner": "Ann", "loser": "Bob"}])
    return _one_match(
        _saved('{"in":' * (depth - 2) + text + "}" * (depth - 2), name="a.json"), depth
    )


def characters_in_a_cell(count):
    file = _saved("winner,loser", f"{'a' * count},Bob")
    return lambda: len(fb.rate(file).table["player"][0])


def players_in_a_cell(count):
    file = _saved(json.dumps([{"winners": _names(count), "losers": ["Bob"]}]), name="a.json")
    return lambda: fb.rate(file).table.height - 1


def lines_above_the_header(count):
    return _one_match(_saved(*["Club notes"] * count, "winner,loser", "Ann,Bob"), count)


def columns(count):
    header = ",".join(["winner", "loser", *(f"extra{number}" for number in range(count - 2))])
    return _one_match(_saved(header, "Ann,Bob" + ",x" * (count - 2)), count)


def length(points):
    file = _saved("winner,loser,length", f"Ann,Bob,{points}")
    return lambda: fb.rate(file).table["experience"][0]


def rating(value):
    file = _saved("winner,loser", "Ann,Bob")
    return lambda: fb.rate(file, "elo", opening={"Ann": value}).table["rating"][0]


def parameter(value):
    file = _saved("winner,loser", "Ann,Bob")
    return lambda: fb.rate(file, fb.Elo(start=value)).table["rating"].mean()


def players_in_a_match(count, sides=2, system="elo"):
    rows = (f"1,{name},T{at % sides},{at % sides + 1}" for at, name in enumerate(_names(count)))
    file = _saved("match,player,team,place", *rows)
    return lambda: fb.rate(file, system).table["rating"].is_finite().sum()


def sides_in_a_match(system, count):
    return players_in_a_match(count, count, system)


def players_in_5000_contexts(count):
    names = _names(count)
    rows = (f"{name},{names[at - 1]},C{at % 5000}" for at, name in enumerate(names))
    file = _saved("winner,loser,context", *rows)
    return lambda: fb.rate(file, "form").table.height


def seasons_of_1000_players_and_rounds(count):
    return lambda: count * (fb.simulate(players=1000, rounds=1000, seasons=count).rho > 0.9)


def _workbook(far_row=None):
    import xlsxwriter

    with xlsxwriter.Workbook("results.xlsx") as book:
        sheet = book.add_worksheet()
        sheet.write_row(0, 0, ["winner", "loser"])
        sheet.write_row(1, 0, ["Ann", "Bob"])
        if far_row:
            sheet.write(far_row - 1, 19, "stray")
    return "results.xlsx"


def rows_of_20_cells(count):
    return _one_match(_workbook(count), count)


def unpacked_bytes(size):
    with ZipFile(_workbook()) as small, ZipFile("large.xlsx", "w", ZIP_DEFLATED) as large:
        padding = b" " * (size - sum(part.file_size for part in small.infolist()))
        for name in small.namelist():
            content = small.read(name)
            large.writestr(name, content.replace(b"<sheetData>", b"<sheetData>" + padding))
    return _one_match("large.xlsx", size)


def _typed(line, size, results=1, others=()):
    roster = Roster([(at, name, []) for at, name in enumerate(["Ann", "Bob", *others], 1)])

    def job():
        (verdict,) = read_typed(line, roster, Setting(today=date(2026, 3, 11), has_teams=True))
        return verdict.question or size * len(verdict.results) / results

    return job


def characters_in_a_line(count):
    return _typed("Ann beat" + "Bob".rjust(count - len("Ann beat")), count)


def words_in_a_result(count):
    names = [f"{letter}ersen" for letter in "CDEFGHJKLMNPRSTUVWXZ"]
    line = f"{' & '.join(names[:10])} beat {' & '.join(names[10:])}"
    return _typed(" ".join([line, *["yesterday", "unrated"][: count - 39]]), count, others=names)


def _command(*arguments, taken):
    def job():
        with open("out", "w") as out, redirect_stdout(out), redirect_stderr(StringIO()) as err:
            code = run(list(arguments))
        return err.getvalue() if code else taken()

    return job


def systems_in_a_sweep(count):
    file = _saved("winner,loser", *["Ann,Bob", "Bob,Cy", "Ann,Cy"] * 10)
    sweep = "k=" + ",".join(map(str, range(1, count + 1)))
    return _command(
        *("evaluate", file, "--system", "elo", "--set", sweep, "--format", "json"),
        taken=lambda: len(json.loads(Path("out").read_text())["systems"]),
    )


def players_in_a_chart(count):
    names = _names(count)
    rows = (f"2025-0{month}-01,{name},Bob" for month in (1, 2) for name in names)
    return _command(
        *("smooth", _saved("date,winner,loser", *rows), *names, "--chart", "chart.svg"),
        taken=lambda: Path("chart.svg").read_text(encoding="utf-8").count("<polygon"),
    )


def repeats(count):
    return _typed(f"Ann beat Bob x{count}", count, results=count)
