"""The steps of the workflows that `init --github` writes, run on local repositories."""

import hashlib
import os
import shutil
import subprocess
import sys
from pathlib import Path

import pytest
from runner import Job, commit, git

import recount

pytestmark = pytest.mark.skipif(sys.platform != "linux", reason="the workflows run on Linux")
FOLDER = "papers/it's $one"


@pytest.fixture
def wheel():
    return Path(os.environ["RECOUNT_WHEEL"])


def start(source, folder="."):
    """Makes a commit with no project and then one with a true claim, and returns both."""
    Path("repository").mkdir(exist_ok=True)
    before = commit("repository")
    project = Path("repository", folder)
    recount.run("init", project, "--github", *(["--from", source] if source else []))
    recount.publish([{"ok": True}, {"ok": False}], "r", project=project)
    (project / "recount.toml").write_text('[metrics.a]\nvalue = "rate(ok)"\n')
    (project / "FINDINGS.md").write_text("It is [50%](fig:r/a).\n")
    return before, commit("repository")


def assert_both_workflows_work(source):
    before, base = start(source, FOLDER)
    first = Job("repository", "recount-check", "check", before)
    assert first.passed, first.log
    assert "Install recount" in first.ran

    pages = Job("repository", "recount-pages", "build")
    assert pages.passed, pages.log
    assert "Install recount" not in pages.ran
    assert "50%" in (pages.uploaded / "index.html").read_text()

    Path("repository", FOLDER, "FINDINGS.md").write_text("It is [60%](fig:r/a).\n")
    commit("repository")
    wrong = Job("repository", "recount-check", "check", base)
    assert not wrong.passed
    assert f"::error file={FOLDER}/FINDINGS.md,line=1,title=wrong-number" in wrong.log
    assert "60%" in (wrong.home / "summary").read_text()


def test_a_wheel_in_the_repository(wheel):
    Path("repository/vendor").mkdir(parents=True)
    assert_both_workflows_work(shutil.copy(wheel, "repository/vendor"))


@pytest.mark.skipif("RECOUNT_GIT_SOURCE" not in os.environ, reason="it builds recount again")
def test_a_git_address():
    assert_both_workflows_work(os.environ["RECOUNT_GIT_SOURCE"])


@pytest.mark.parametrize("is_right", [True, False])
def test_a_wheel_must_have_its_hash(wheel, is_right):
    digest = hashlib.sha256(wheel.read_bytes() if is_right else b"").hexdigest()
    _, base = start(f"{wheel.as_uri()}#sha256={digest}")
    job = Job("repository", "recount-check", "check", base)
    assert (job.passed, job.ran[-1]) == (is_right, "Check" if is_right else "Install recount")


@pytest.mark.parametrize("revision", ["commit", "v1", "moving"])
def test_a_git_address_installs_a_commit_or_a_tag_and_never_a_branch(revision):
    """A crate that only prints a word stands in for recount, which takes minutes to build."""
    crate = Path("crate").absolute()
    (crate / "src").mkdir(parents=True)
    (crate / "Cargo.toml").write_text('[package]\nname = "recount"\nedition = "2024"\n')
    for word in ("pinned", "newer"):
        (crate / "src/main.rs").write_text(f'fn main() {{ println!("ran {word}") }}')
        commit(crate)
    git(crate, "tag", "v1", "HEAD~")
    git(crate, "branch", "moving")
    _, base = start(
        f"{crate}@{git(crate, 'rev-parse', 'v1') if revision == 'commit' else revision}"
    )
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("CARGO_HOME", str(Path("cargo").absolute()))
        patch.setenv("CARGO_TARGET_DIR", str(Path("target").absolute()))
        job = Job("repository", "recount-check", "check", base)
    assert "ran newer" not in job.log
    assert job.passed == ("ran pinned" in job.log) == (revision != "moving"), job.log


@pytest.mark.parametrize(("workflow", "job"), [("check", "check"), ("pages", "build")])
def test_without_a_source_the_first_step_says_what_to_fill_in(workflow, job):
    start(None)
    job = Job("repository", f"recount-{workflow}", job)
    assert (job.passed, len(job.ran)) == (False, 1)
    assert job.log.startswith("::error::Fill in RECOUNT_SOURCE")


def test_actionlint_accepts_them():
    start("https://host.invalid/recount@v1", FOLDER)
    assert subprocess.run(["actionlint"], cwd="repository", check=False).returncode == 0
