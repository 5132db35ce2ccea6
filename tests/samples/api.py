"""Lines and calls that the tests of the HTTP API share."""

import time

from samples.server import ok

PAPER = {"supplier": "Papier Beispiel GmbH", "description": "Kopierpapier", "amount": "31.50"}
AQUARIUM = {"supplier": "Zoohandlung Erfunden", "description": "Aquarium"}


def suggested(http, line, **query):
    return ok(http.post("/suggestions", json={"lines": [line]}, params=query))["items"][0]


def finished(http, started):
    ok(started, 202)
    while not (job := ok(http.get(str(started.url.join(started.headers["location"])))))["finished"]:
        time.sleep(0.02)
    return job
