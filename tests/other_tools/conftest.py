import json
import os
import subprocess
import sys
from pathlib import Path

import pytest

from tests.conftest import missing

PYTHON = Path(__file__).parents[2] / ".venv/other-tools/bin/python"


@pytest.fixture(scope="session")
def inside(tmp_path_factory):
    """Call a function of `inside/` in the environment that has the other tools."""
    if not PYTHON.exists():
        missing("needs LightRAG, GraphRAG and the other tools; run .ci/other-tools to install them")

    def call(function, *arguments):
        request = {"path": sys.path, "function": function, "arguments": arguments}
        done = subprocess.run(
            [PYTHON, Path(__file__).parent / "inside"],
            input=json.dumps(request, default=str),
            cwd=tmp_path_factory.mktemp("inside"),
            env=os.environ | {"COCOINDEX_DISABLE_USAGE_TRACKING": "1", "OMP_NUM_THREADS": "1"},
            capture_output=True,
            text=True,
            check=False,
        )
        assert done.returncode == 0, done.stderr[-5000:]
        return json.loads(done.stdout.splitlines()[-1])

    return call
