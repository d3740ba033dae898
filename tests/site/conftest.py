import pytest
from site_support import EPOCH, showcase
from support import run


@pytest.fixture(scope="session")
def corpus(tmp_path_factory):
    return showcase(tmp_path_factory.mktemp("showcase") / "corpus")


@pytest.fixture(scope="session")
def site(corpus):
    """Built where a server can offer it under a sub-path."""
    folder = corpus.parent / "host" / "team" / "evals"
    done = run("build", corpus, "--out", folder, env=EPOCH)
    assert done.returncode == 0, done.stderr
    return folder
