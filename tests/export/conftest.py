import pytest


@pytest.fixture
def filled(project):
    project.ingest(
        a="# Mills\n\n[Harrowfen|org] uses [Kafka|tech]. Then [Ida Roe|person] met [Tom Pike].",
        b="[Tom Pike] wrote to [Ida Roe|person] about the mills.\n\nOnly [Kafka|tech] is here.",
    )
    return project


@pytest.fixture
def out(tmp_path):
    return tmp_path / "out"
