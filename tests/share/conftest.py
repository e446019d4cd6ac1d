import pytest

from rulesdsl.share.runtime import VERSION
from tests.share.pages import pyodide_in


@pytest.fixture(scope="session")
def runtime(pytestconfig):
    return pyodide_in(pytestconfig.cache.mkdir(f"pyodide-{VERSION}"))


@pytest.fixture(autouse=True)
def folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    return tmp_path
