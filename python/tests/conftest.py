"""These tests are run against an installed wheel, by `.ci/wheel`. All rows are illustrative."""

import pytest

import recount


@pytest.fixture(autouse=True)
def folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    return tmp_path


@pytest.fixture
def project(folder):
    recount.run("init")
    with (folder / "recount.toml").open("a") as config:
        config.write('[metrics.accuracy]\nvalue = "rate(correct)"\n')
    return folder


@pytest.fixture
def rows():
    outcomes = {"new": [True, True, False], "old": [True, False, False]}
    return [
        {"qid": qid, "model": model, "correct": correct}
        for model, answers in outcomes.items()
        for qid, correct in enumerate(answers)
    ]
