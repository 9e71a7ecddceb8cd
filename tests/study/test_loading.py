import jsonschema
import pytest

from isopach.errors import InputError
from isopach.home import HOME
from isopach.kinds import load_study
from isopach.study.loading import read_yaml, to_yaml
from isopach.study.reference import schema

BASIN = "synthetic: {}\n"


def load(folder, text, encoding="utf-8"):
    (folder / "mine.yaml").write_text(text, encoding)
    return load_study(folder / "mine.yaml")


@pytest.mark.parametrize(
    ("text", "told"),
    [
        (BASIN + "sead: 3", "unknown key 'sead'; did you mean 'seed'?"),
        (BASIN + "grid: {cel: 5}", "grid: unknown key 'cel'; did you mean 'cell'?"),
        (
            BASIN + "methods: {idw: {powr: 3}}",
            "methods.idw: unknown key 'powr'; did you mean 'power'?",
        ),
        (BASIN + "methods: {idw: {variations: {powr: [3]}}}", "did you mean 'power'?"),
        (
            BASIN + "methods: {ok: {ratio: 2}}",
            "methods.ok.ratio: input should be less than or equal",
        ),
        (BASIN + "methods: {ok: {model: sperical}}", "'spherical'"),
        (BASIN + "methods: [okk]", "unknown method 'okk'; did you mean 'ok'?"),
        (BASIN + "methods: {a: {method: ok}, A: {method: idw}}", "two are labelled 'a'"),
        (BASIN + "methods: {../up: {method: ok}}", "should match pattern"),
        (BASIN + "methods:\n  idw:\n  idw:", "line 4: 'idw' is given twice"),
        (BASIN + "grid: {cell: .nan}", "grid.cell: input should be a finite number"),
        (BASIN + "name: ../elsewhere", "name: "),
        ("kind: surfce", "did you mean 'surface'?"),
        ("data: {value: z}", "data.file: this key is needed"),
        ("data: {file: 'https://example.org/a.csv'}", "a url needs its checksum"),
        ("seed: 1", "give the points"),
        ("a: [1,", "line 1"),
        ("", "holds no settings"),
    ],
)
def test_a_mistake_gets_one_sentence_with_file_and_cause(tmp_path, text, told):
    with pytest.raises(InputError) as caught:
        load(tmp_path, text)
    assert told in str(caught.value)
    assert "mine.yaml" in str(caught.value)
    assert "\n" not in str(caught.value)


def test_defaults_come_from_the_estimator(tmp_path):
    from isopach import InverseDistance

    settings = load(tmp_path, BASIN + "methods: [idw]").methods["idw"].settings
    assert settings.items() <= InverseDistance().get_params().items()
    assert settings["power"] == 2


def test_a_variation_changes_one_setting(tmp_path):
    text = BASIN + "methods: {near: {method: idw, power: 4, variations: {radius: [10, 2.5]}}}"
    found = {
        c.label: (c.settings["power"], c.settings["radius"])
        for c in load(tmp_path, text).candidates()
    }
    assert found == {"near": (4, None), "near-radius-10": (4, 10), "near-radius-2.5": (4, 2.5)}


def test_names_that_look_like_numbers_stay_as_typed(tmp_path):
    study = load(tmp_path, "data: {file: a.csv, horizon: 15_9, base: 010, sample: 1_000}")
    assert (study.data.horizon, study.data.base, study.data.sample) == ("15_9", "010", 1000)


def test_paths_are_relative_to_the_study_file(tmp_path):
    assert load(tmp_path, "data: {file: a/b.csv}").data.file.path == tmp_path / "a" / "b.csv"


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])
def test_accents_survive(tmp_path, encoding):
    assert load(tmp_path, BASIN + "title: Štefanje – Lonja", encoding).title == "Štefanje – Lonja"


@pytest.mark.parametrize(
    "path", sorted((HOME / "config").glob("*.yaml")), ids=lambda path: path.stem
)
def test_a_shipped_study_reads_back_from_its_completed_form(tmp_path, path):
    text = to_yaml(load_study(path))
    assert to_yaml(load(tmp_path, text)) == text


@pytest.mark.parametrize("path", sorted(HOME.glob("config/*.yaml")), ids=lambda path: path.stem)
def test_the_schema_takes_a_shipped_study_but_no_unknown_key(path):
    checker = jsonschema.Draft202012Validator(schema(type(load_study(path))))
    checker.validate(read_yaml(path))
    assert not checker.is_valid(read_yaml(path) | {"sead": 1})
