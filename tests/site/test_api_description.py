"""The OpenAPI schema and the manual describe the API that is served."""

import re
from pathlib import Path

import pytest

from tests.site.routes import CALLS
from tests.site.support import get

MANUAL = Path(__file__).parents[2] / "docs" / "api.md"


@pytest.fixture
def schema(db, client):
    return get(client, "openapi.json")


@pytest.fixture
def operations(schema):
    return {
        (method.upper(), path): operation
        for path, methods in schema["paths"].items()
        for method, operation in methods.items()
    }


def test_the_schema_has_every_route(operations):
    served = {
        (call.method, "/" + call.route.replace("<", "{").replace(">", "}"))
        for call in CALLS
        if call.is_api and not call.route.endswith(("docs", "openapi.json"))
    }
    assert set(operations) == served


def test_the_schema_keeps_openapis_rules(schema, operations):
    assert schema["openapi"].startswith("3.1.")
    assert {"title", "version"} <= set(schema["info"])
    referred_to = set(re.findall(r"'\$ref': '([^']*)'", str(schema)))
    assert referred_to <= {
        f"#/components/schemas/{name}" for name in schema["components"]["schemas"]
    }
    assert len({operation["operationId"] for operation in operations.values()}) == len(operations)
    for (_, path), operation in operations.items():
        parameters = [(each["in"], each["name"]) for each in operation["parameters"]]
        assert len(set(parameters)) == len(parameters)
        in_path = {name for place, name in parameters if place == "path"}
        assert in_path == set(re.findall(r"{(\w+)}", path))
        assert all(reply["description"] for reply in operation["responses"].values())
        for requirement in operation.get("security", []):
            assert set(requirement) <= set(schema["components"]["securitySchemes"])


def test_only_writing_is_said_to_need_a_token(operations):
    for (method, path), operation in operations.items():
        assert {"BearerToken": []} in operation["security"], path
        # An empty requirement is how OpenAPI says that none is needed.
        assert ({} in operation["security"]) == (method == "GET"), path


def test_the_manual_has_every_route(operations):
    manual = MANUAL.read_text(encoding="utf-8")
    listed = set(re.findall(r"`(GET|POST|PATCH|DELETE) (/[^`?]*)`", manual))
    assert listed == {(method, path.removeprefix("/api/v1")) for method, path in operations}
