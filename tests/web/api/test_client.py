"""The client's profile through the API."""

from samples.server import ok

from kontier.domain.profile_findings import PROFILE_FIELDS
from kontier.web.api.client import CorrectionsBody


def test_the_profile_is_corrected_and_reset(api):
    answer = ok(api.patch("/profile", json={"country": "it", "deductible": "0.4"}))
    assert (answer["profile"]["currency"], answer["profile"]["deductible"]) == ("EUR", "0.4")
    findings = {finding["field"]: finding for finding in ok(api.get("/profile"))["findings"]}
    assert (findings["deductible"]["value"], findings["country"]["reason"]) == ("0.4", "Set by you")
    assert ok(api.post("/profile/reset", json={"fields": ["deductible"]}))["profile"]["deductible"] == "1"
    assert api.patch("/profile", json={"deductible": "40"}).status_code == 422
    assert api.post("/profile/reset", json={"fields": ["colour"]}).status_code == 422


def test_every_field_can_be_set():
    assert list(CorrectionsBody.model_fields) == list(PROFILE_FIELDS)
