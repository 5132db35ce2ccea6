"""Schemathesis against the OpenAPI description, on a real server."""

import pytest
import schemathesis
from hypothesis import Phase, given, settings
from hypothesis import strategies as st
from samples.ledger import small_firm
from samples.server import TOKEN, ok, serving
from schemathesis import GenerationMode
from schemathesis.checks import not_a_server_error
from schemathesis.specs.openapi.checks import (
    content_type_conformance,
    response_schema_conformance,
    status_code_conformance,
)

from kontier import Books

CHECKS = [not_a_server_error, status_code_conformance, content_type_conformance, response_schema_conformance]


@pytest.fixture(scope="module")
def described(tmp_path_factory):
    folder = tmp_path_factory.mktemp("clients")
    with Books(folder / "firm.kontier") as books:
        small_firm(books)
    with serving(folder) as server, server.http() as http:
        yield server, ok(http.get("/api/openapi.json"))


def operations(description):
    return [(path, method) for path, methods in description["paths"].items() for method in methods]


def test_the_description_is_valid_and_names_one_shape_for_errors(described):
    _, description = described
    schemathesis.openapi.from_dict(description).validate()
    for path, method in operations(description):
        operation = description["paths"][path][method]
        assert path.startswith("/api/") and operation["description"]
        assert ("security" in operation) is (path != "/api/health")
        for status, answer in operation["responses"].items():
            if int(status) >= 400:
                assert answer["content"]["application/json"]["schema"]["$ref"].endswith("/Failure")


@pytest.mark.parametrize("mode", GenerationMode)
def test_generated_requests_get_the_described_answers(described, mode):
    server, description = described
    schema, statuses = schemathesis.openapi.from_dict(description), []
    # Random names and ids would all end at 404, without reaching the books.
    known = {"client": st.just("firm"), "line_id": st.integers(358, 365), "invoice_id": st.integers(358, 363)}

    for path, method in operations(description):
        if path == "/api/health" or (method == "delete" and mode is GenerationMode.POSITIVE):
            continue

        @settings(max_examples=4, phases=[Phase.generate])
        @given(schema[path][method].as_strategy(mode), st.data())
        def exercise(case, data):
            for name in sorted(known.keys() & (case.path_parameters or {}).keys()):
                case.path_parameters[name] = data.draw(known[name])
            case.headers = {"Authorization": f"Bearer {TOKEN}"}
            statuses.append(case.call_and_validate(base_url=server.url, checks=CHECKS).status_code)

        exercise()
    assert statuses.count(200 if mode is GenerationMode.POSITIVE else 422) > 30


def test_the_description_gives_problems_their_code_and_arguments(described):
    _, description = described
    schemas = description["components"]["schemas"]
    assert {"code", "arguments", "cause", "remedy", "location"} <= set(schemas["Problem"]["required"])
    assert {"step", "step_code"} <= set(schemas["JobState"]["required"])
