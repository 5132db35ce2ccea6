"""Calls on a running server, which raise unless they succeed."""

import csv
import re
import time
from pathlib import Path

import httpx

_POLL_SECONDS = 0.05


class Site:
    """The API and the pages of the client `books`, reached through the link that the server printed."""

    def __init__(self, link: str) -> None:
        address, token = link.split("/?token=")
        self._token = {"Authorization": f"Bearer {token}"}
        self._http = httpx.Client(base_url=address, timeout=None, trust_env=False, follow_redirects=True)
        start = self._http.get(link).raise_for_status()
        self._csrf = {"X-CSRF-Token": re.findall(r'name="csrf" content="(\w+)"', start.text)[0]}

    def close(self) -> None:
        self._http.close()

    def api(self, method: str, path: str, **content: object) -> httpx.Response:
        """One call of the API."""
        answer = self._http.request(method, f"/api/clients/books{path}", headers=self._token, **content)
        return answer.raise_for_status()

    def upload(self, file: Path) -> None:
        """Import a file."""
        report = self.api("POST", "/imports", files={"files": (file.name, file.read_bytes())}).json()
        if problems := [file_report["problem"] for file_report in report["files"] if file_report["problem"]]:
            raise RuntimeError(problems[0])

    def suggest(self, file: Path) -> None:
        """Ask about a table's lines, sent as JSON."""
        with file.open(encoding="utf-8", newline="") as text:
            lines = [
                {"invoice": row.pop("invoice_id"), "area": row.pop("booking_area"), **row}
                for row in csv.DictReader(text)
            ]
        self.api("POST", "/suggestions", json={"lines": lines})

    def page(self, path: str, method: str = "GET") -> None:
        """Load a page, and load it again as a browser would until it shows no running job."""
        answer = self._http.request(method, f"/c/books{path}", headers=self._csrf).raise_for_status()
        while b"data-poll=" in answer.content:
            time.sleep(_POLL_SECONDS)
            answer = self._http.get(answer.url).raise_for_status()
