"""A Hub on loopback."""

import base64
import hashlib
import json
import os
import subprocess
import sys
from urllib.parse import unquote, urlsplit

import pytest

from tests.servers import serving

COMMIT = "c0ffee" * 6 + "0123"
SWITCHES = ("HF_", "DISABLE_SAFETENSORS", "USE_HUB_KERNELS")  # earlier tests have set some in this process


@pytest.fixture
def hub(tmp_path):
    """Run commands against a Hub of one repository, whose files are in `hub.files`."""

    def answer(method, path, body):
        path = unquote(urlsplit(path).path)
        run.requests.append(path)
        if run.is_busy(path) and run.requests.count(path) == 1:
            return 429, b"{}", {"Retry-After": 0}
        if path == "/api/repos/create":
            run.created = json.loads(body)
            return 200, json.dumps({"url": f"{url}/team/tagger"}).encode()
        if path == "/api/validate-yaml":
            return 200, b"{}"
        if "/team/tagger" not in path:
            return 404, b"{}", {"X-Error-Code": "RepoNotFound"}
        if "/preupload/" in path:
            files = [
                file | {"uploadMode": "regular", "shouldIgnore": False} for file in json.loads(body)["files"]
            ]
            return 200, json.dumps({"files": files}).encode()
        if "/commit/" in path:
            parts = [part["value"] for part in map(json.loads, body.splitlines()) if part["key"] == "file"]
            run.files |= {part["path"]: base64.b64decode(part["content"]) for part in parts}
            return 200, json.dumps(
                {"commitOid": COMMIT, "commitUrl": f"{url}/team/tagger/commit/{COMMIT}"}
            ).encode()
        oids = {name: hashlib.sha1(content).hexdigest() for name, content in run.files.items()}
        if path.endswith("/additional_chat_templates"):
            return 404, b"{}", {"X-Error-Code": "EntryNotFound"}
        if "/tree/" in path:
            tree = [{"type": "file", "path": n, "oid": oids[n], "size": len(c)} for n, c in run.files.items()]
            return 200, json.dumps(tree).encode()
        if "/resolve/" in path:
            name = path.split("/", 5)[5]
            if name not in run.files:
                return 404, b"{}", {"X-Error-Code": "EntryNotFound", "X-Repo-Commit": COMMIT}
            run.fetched.add(name)
            return 200, run.files[name], {"ETag": f'"{oids[name]}"', "X-Repo-Commit": COMMIT}
        siblings = [{"rfilename": name} for name in run.files]
        return 200, json.dumps({"id": "team/tagger", "sha": COMMIT, "siblings": siblings}).encode()

    def run(*arguments, offline=False):
        own = {"HF_ENDPOINT": url, "HF_HOME": str(tmp_path / "hf"), "HF_TOKEN": "made-up"}
        own |= {"HF_HUB_DISABLE_XET": "1", "HF_HUB_DISABLE_TELEMETRY": "1", "NO_PROXY": "127.0.0.1"}
        own |= {"HF_HUB_OFFLINE": "1"} if offline else {}
        environment = {key: value for key, value in os.environ.items() if not key.startswith(SWITCHES)} | own
        line = [sys.executable, "-m", "baselines", *map(str, arguments)]
        return subprocess.run(line, env=environment, capture_output=True, text=True)

    run.files, run.fetched, run.requests, run.is_busy = {}, set(), [], lambda path: False
    with serving(answer) as url:
        yield run
