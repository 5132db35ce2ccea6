"""The codes and the language of a job's step and of the problems in its result."""

from samples.api import finished
from samples.server import ok, upload

from kontier import Source
from kontier.domain.progress import ProgressStep
from kontier.i18n.localizer import Localizer

GERMAN = {"Accept-Language": "de"}
BROKEN_FILE = upload(Source("broken.xml", b"<Invoice"))


def test_a_step_is_worded_for_whoever_polls_and_keeps_its_code(api):
    started = api.post("/imports?background=true", files=BROKEN_FILE)
    english = finished(api, started)
    german = ok(api.get(f"/jobs/{english['id']}", headers=GERMAN))
    step = ProgressStep[english["step_code"].upper()]
    assert (english["step"], german["step_code"]) == (step.value, english["step_code"])
    assert german["step"] == Localizer("de").term(step) != english["step"]


def test_a_problem_within_a_result_has_its_code_in_every_language(api):
    job = finished(api, api.post("/imports?background=true", files=BROKEN_FILE))
    english, polled, direct = (
        report["files"][0]["problem"]
        for report in (
            job["result"],
            ok(api.get(f"/jobs/{job['id']}", headers=GERMAN))["result"],
            ok(api.post("/imports", files=BROKEN_FILE, headers=GERMAN)),
        )
    )
    assert polled == direct
    assert (direct["code"], direct["arguments"]) == (english["code"], english["arguments"])
    assert direct["cause"] != english["cause"]
