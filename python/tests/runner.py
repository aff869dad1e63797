"""Runs a job's steps as GitHub would, with stand-ins for the actions that it uses."""

import hashlib
import os
import re
import shutil
import subprocess
import sys
import tempfile
from pathlib import Path

import yaml


def git(folder, *words):
    identity = ["-c", "user.name=test", "-c", "user.email=test@example.org"]
    bare = {**os.environ, "GIT_CONFIG_GLOBAL": os.devnull}
    said = subprocess.check_output(["git", *identity, *words], cwd=folder, env=bare, text=True)
    return said.strip()


def commit(folder):
    git(folder, "init", "-q")
    git(folder, "add", "-A")
    git(folder, "commit", "-qm", "test", "--allow-empty")
    return git(folder, "rev-parse", "HEAD")


class Job:
    """One run of a job, in a fresh clone, with no recount on the path."""

    def __init__(self, repository, workflow, job, base=""):
        text = Path(repository, f".github/workflows/{workflow}.yml").read_text()
        workflow = yaml.safe_load(text)
        self.repository, self.caches = Path(repository).absolute(), Path("caches").absolute()
        self.home = Path(tempfile.mkdtemp(dir=".")).absolute()
        self.workspace, temp = self.home / "workspace", self.home / "temp"
        self.workspace.mkdir()
        temp.mkdir()
        self.values = {
            "runner.temp": str(temp),
            "runner.os": "Linux",
            "runner.arch": "X64",
            "github.event.pull_request.base.sha": base,
            **{f"env.{name}": value for name, value in workflow["env"].items()},
        }
        folders = os.environ["PATH"].split(os.pathsep)
        self.environment = {
            **os.environ,
            **workflow["env"],
            "PATH": os.pathsep.join(_without_recount(folders, self.home)),
            "RUNNER_TEMP": str(temp),
            "GITHUB_WORKSPACE": str(self.workspace),
            "GITHUB_STEP_SUMMARY": str(self.home / "summary"),
        }
        self.log, self.ran, self.uploaded = "", [], None
        self.passed = all(self.step(step) for step in workflow["jobs"][job]["steps"])

    def step(self, step):
        if "if" in step:
            name, unwanted = re.fullmatch(r"(\S+) != '(.*)'", step["if"]).groups()
            if self.values[name] == unwanted:
                return True
        self.ran.append(step.get("name") or step["uses"])
        outputs = self.use(step) if "uses" in step else self.shell(step)
        for name, value in (outputs or {}).items():
            self.values[f"steps.{step['id']}.outputs.{name}"] = value
        return outputs is not None

    def expand(self, text):
        def value(match):
            if glob := re.fullmatch(r"hashFiles\('(.*)'\)", match[1]):
                files = sorted(self.workspace.glob(glob[1]))
                return "".join(hashlib.sha256(file.read_bytes()).hexdigest() for file in files)
            return self.values[match[1]]

        return re.sub(r"\$\{\{ (.*?) \}\}", value, str(text))

    def shell(self, step):
        files = {name: self.home / name for name in ("GITHUB_OUTPUT", "GITHUB_PATH")}
        for file in files.values():
            file.write_text("")
        own = {name: self.expand(value) for name, value in step.get("env", {}).items()}
        ended = subprocess.run(
            ["bash", "-e", "-c", step["run"]],
            cwd=self.expand(step.get("working-directory", self.workspace)),
            env={**self.environment, **own, **files},
            capture_output=True,
            text=True,
            check=False,
        )
        self.log += ended.stdout + ended.stderr
        added = files["GITHUB_PATH"].read_text().splitlines()
        self.environment["PATH"] = os.pathsep.join([*added, self.environment["PATH"]])
        outputs = files["GITHUB_OUTPUT"].read_text().splitlines()
        return None if ended.returncode else dict(line.split("=", 1) for line in outputs)

    def use(self, step):
        inputs = {name: self.expand(value) for name, value in step.get("with", {}).items()}
        match step["uses"].split("@")[0]:
            case "actions/checkout":
                depth = [] if inputs.get("fetch-depth") == "0" else ["--depth=1"]
                git(self.workspace, "clone", "-q", *depth, self.repository.as_uri(), ".")
            case "actions/cache/restore":
                cache = self.caches / inputs["key"]
                if cache.exists():
                    shutil.copytree(cache, inputs["path"])
                hit = "true" if cache.exists() else ""
                return {"cache-hit": hit, "cache-primary-key": inputs["key"]}
            case "actions/cache/save":
                shutil.copytree(inputs["path"], self.caches / inputs["key"])
            case "actions/configure-pages":
                return {"base_url": "https://site.invalid/repository"}
            case "actions/upload-pages-artifact":
                self.uploaded = self.workspace / inputs["path"]
            case unknown:
                raise NotImplementedError(unknown)
        return {}


def _without_recount(folders, home):
    """A folder that holds a recount may hold cargo too, so the tools are linked from elsewhere."""
    tools = home / "tools"
    tools.mkdir()
    (tools / "python3").write_text(f'#!/bin/sh\nexec "{sys.executable}" "$@"\n')
    (tools / "python3").chmod(0o755)
    for name in ("cargo", "rustc"):
        (tools / name).symlink_to(shutil.which(name))
    return [str(tools), *(it for it in folders if not Path(it, "recount").exists())]
