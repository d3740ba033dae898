"""What holds for every format: nothing is overwritten, and a bad file writes nothing."""

import json
import random
import tracemalloc
from statistics import fmean

from import_support import (
    example,
    healthbench_results,
    inspect_log,
    members_of,
    promptfoo_results,
    row,
    run_import,
    sample,
    save,
    save_archive,
    snapshot,
)
from pytest import approx, fixture, mark, skip
from support import SAMPLES

from rubricary.importing import sources
from rubricary.results import read_corpus

LOG = inspect_log([sample("Dover", {"match": "C"}), sample("Cork", {"match": "I"})])


@fixture
def root(tmp_path):
    assert run_import(save(tmp_path / "first.json", LOG), "--into", tmp_path / "corpus").exit_code == 0
    return tmp_path / "corpus"


def again(root, log, *options):
    return run_import(save(root.parent / "later.json", log), "--into", root, *options)


def test_a_later_log_adds_a_round_once(root):
    later = inspect_log(LOG["samples"], run="r2")
    assert "Round mock-tern-2." in again(root, later).stdout
    before = snapshot(root)
    assert "Round mock-tern-2, already there." in again(root, later).stdout
    assert snapshot(root) == before
    assert [len(task.grades) for task in read_corpus(root).tasks] == [2, 2]


def test_another_task_of_the_same_model_joins_its_round(root):
    again(root, inspect_log(LOG["samples"], task="winds", run="r2"))
    corpus = read_corpus(root)
    assert (len(corpus.tasks), len(corpus.rounds)) == (4, 1)


def test_edits_and_moves_are_kept(root):
    task = (root / "tides/tides-Cork").rename(root / "tides-Cork")
    for name, old, new in (("rubric.md", "When is", "Tell me: when is"), ("mock-tern/grade.md", "(0/1)", "(1/1)")):
        (task / name).write_bytes(
            (task / name).read_bytes().replace(old.encode(), new.encode()).replace(b"\n", b"\r\n")
        )
    before = snapshot(root)
    assert again(root, LOG).exit_code == 0
    assert snapshot(root) == before
    assert again(root, inspect_log(LOG["samples"], model="skua")).exit_code == 0
    assert (task / "skua/grade.md").exists()


@mark.parametrize(
    ("changed", "options", "cause"),
    [
        (sample("Dover", {"match": "C"}, input="And low water?"), (), "another prompt"),
        (sample("Dover", {"match": "C"}, target="07:00"), (), "ground truth"),
        (sample("Dover", {"match": "C"}), ("--max", "2"), "other criteria or points"),
        (sample("Dover", {"match": "I"}), ("--round", "MOCK-tern"), "Choose another --round"),
        (sample("Dover", {"match": "I"}), ("--round", "../up"), "cannot name a round"),
    ],
)
def test_a_conflict_writes_nothing(root, changed, options, cause):
    before = snapshot(root)
    result = again(root, inspect_log([sample("Brest", {"match": "C"}), changed]), *options)
    assert (result.exit_code, cause in result.stderr) == (2, True), result.output
    assert snapshot(root) == before


def test_a_file_in_the_way_is_kept(root):
    (root / "tides/tides-Brest").mkdir()
    (root / "tides/tides-Brest/prompt.md").write_text("Mine")
    before = snapshot(root)
    assert "is in the way" in again(root, inspect_log([sample("Brest", {"match": "C"})])).stderr
    assert snapshot(root) == before


def test_set_wide_deductions_are_listed_and_not_applied(tmp_path):
    root = tmp_path / "corpus"
    root.mkdir()
    (root / "corpus.yml").write_text('deductions: ["-1 intent-without-call", "automatic fail: made-up output"]')
    again(root, LOG)
    corpus = read_corpus(root)
    assert ([task.grades[0].score.value for task in corpus.tasks], list(corpus.diagnostics)) == ([0, 1], [])


def test_a_chosen_name_is_a_prefix_for_several_models(tmp_path):
    logs = [save(tmp_path / f"{model}.json", inspect_log(LOG["samples"], model=model)) for model in ("skua", "tern")]
    run_import(*logs, "--into", tmp_path / "corpus", "--round", "may")
    assert [each.name for each in read_corpus(tmp_path / "corpus").rounds] == ["may-skua", "may-tern"]


@mark.parametrize("encoding", ["utf-8-sig", "utf-16", "cp1252"])
def test_a_file_that_was_saved_again_reads_the_same(tmp_path, encoding):
    log = inspect_log([sample("Dover", {"match": "C"}, input="Marée?")])
    (tmp_path / "log.json").write_text(json.dumps(log, ensure_ascii=False, indent=1), encoding, newline="\r\n")
    run_import(tmp_path / "log.json", "--into", tmp_path / "corpus")
    assert read_corpus(tmp_path / "corpus").tasks[0].prompt.strip() == "Marée?"


def cut(path):
    path.write_bytes(path.read_bytes()[:-40])


def flip(path):
    data = bytearray(path.read_bytes())
    data[120] ^= 0xFF
    path.write_bytes(data)


@mark.parametrize(
    ("write", "cause"),
    [
        (lambda path: path.write_text(""), "is empty"),
        (lambda path: path.write_text("port,time\nDover,06:42\n"), "format is unknown"),
        (lambda path: save(path, {"port": "Dover"}), "format is unknown"),
        (lambda path: path.write_text('{"a":' * 100_000), "is damaged"),
        (lambda path: cut(save(path, LOG)), "is cut off"),
        (lambda path: cut(save_archive(path, members_of(LOG))), "is cut off"),
        (lambda path: flip(save_archive(path, members_of(LOG))), "is damaged"),
        (lambda path: save(path, LOG | {"status": "cancelled"}), "unfinished"),
        (lambda path: save_archive(path, [("_journal/start.json", b"{}")]), "unfinished"),
        (lambda path: save(path, LOG | {"samples": None}), "0 of its 2 samples"),
        (lambda path: save(path, LOG | {"samples": [{"id": 1}]}), "not as its tool writes it"),
        (lambda path: save_archive(path, members_of(LOG), declared_size=2**31), "the limit is 200 MB"),
        (lambda path: save_archive(path, [("header.json", b" " * 10**7)], declared_size=9), "is damaged"),
        (lambda path: save(path, {"evalId": "1", "results": {"version": 2}}), "of version 2"),
    ],
)
def test_a_bad_file_names_its_cause_and_nothing_is_written(tmp_path, write, cause):
    write(tmp_path / "bad")
    result = run_import(save(tmp_path / "good", LOG), tmp_path / "bad", "--into", tmp_path / "new/corpus")
    assert (result.exit_code, cause in result.stderr) == (2, True), result.output
    assert not (tmp_path / "new").exists()


@mark.parametrize("limit", ["MAX_FILE_BYTES", "MAX_UNPACKED_BYTES"])
def test_limits(tmp_path, monkeypatch, limit):
    monkeypatch.setattr(sources, limit, 400)
    result = run_import(save_archive(tmp_path / "log.eval", members_of(LOG)), "--into", tmp_path / "corpus")
    assert "the limit is" in result.stderr


def places(data):
    for key, value in list(data.items() if isinstance(data, dict) else enumerate(data)):
        yield data, key
        if isinstance(value, dict | list):
            yield from places(value)


@mark.parametrize(
    "data",
    [
        LOG,
        promptfoo_results([row("Dover", [{"type": "contains", "value": "6", "weight": 2}], [1])]),
        healthbench_results([example("ear", ("Dry", 4, True), ("Bud", -2, True))]),
    ],
)
def test_no_odd_value_gives_a_traceback(tmp_path, data):
    dice = random.Random(1)
    for number in range(100):
        changed = json.loads(json.dumps(data))
        holder, key = dice.choice(list(places(changed)))
        holder[key] = dice.choice((None, "", [], {}, -1, 0, 1e300, 10**30, 1e-9, "\ud83c", True, [[]], float("inf")))
        result = run_import(save(tmp_path / "odd.json", changed), "--into", tmp_path / str(number))
        assert (result.exit_code, (tmp_path / str(number)).exists()) in ((0, True), (2, False))


@mark.parametrize(
    ("files", "options", "means"),
    [
        ("inspect-*", ("--scorer", "verdict"), [0.9, 0.55]),
        ("inspect-*", ("--scorer", "brevity"), [0.85, 1]),
        ("promptfoo-*", (), [0.983333, 0.381667]),
        ("healthbench*", (), [0.465741]),
    ],
)
def test_real_output_gives_its_tools_figures(tmp_path, files, options, means):
    if not SAMPLES.is_dir():
        skip("The shared samples are absent.")
    said = run_import(*sorted(SAMPLES.glob(f"imports/{files}")), "--into", tmp_path, *options).stdout
    tasks = read_corpus(tmp_path).tasks
    shares = [[grade.score.value / task.rubric.max for grade in task.grades] for task in tasks]
    assert [fmean(own) for own in zip(*shares, strict=True)] == approx(means, abs=1e-6)
    assert all(f"{mean:.4f}\n" in said for mean in means)


def test_a_text_of_many_lines_beside_a_nan_takes_little_memory(tmp_path):
    path = save(tmp_path / "log.json", {"answer": "a\n" * 500_000, "mark": float("nan")})
    tracemalloc.start()
    try:
        source = sources.open_source(path)
        _, peak = tracemalloc.get_traced_memory()
    finally:
        tracemalloc.stop()
    assert json.loads(source.data)["mark"] is None
    assert peak < 10 * path.stat().st_size
