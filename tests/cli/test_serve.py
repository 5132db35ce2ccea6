"""`kontier serve`."""

import os
import re
import socket
import subprocess
import sys

import httpx


def test_serve_prints_a_link_that_works_and_logs_no_token(folder):
    command = [
        sys.executable,
        "-m",
        "kontier",
        "serve",
        "--port",
        "0",
        "--no-browser",
        "--books",
        "alpha.kontier",
    ]
    environment = {name: value for name, value in os.environ.items() if not name.startswith("KONTIER_")}
    with subprocess.Popen(
        command,
        cwd=folder,
        env=environment,
        stdout=subprocess.PIPE,
        stderr=subprocess.STDOUT,
        encoding="utf-8",
    ) as process:
        try:
            printed = process.stdout.readline() + process.stdout.readline()
            link = re.search(r"http://127\.0\.0\.1:\d+/\?token=[\w-]{43}", printed).group()
            with httpx.Client(follow_redirects=True, trust_env=False, timeout=60) as http:
                assert http.get(link.partition("?")[0]).status_code == 401
                page = http.get(link)
            assert (page.status_code, page.url.path, page.url.query) == (200, "/c/alpha", b"")
        finally:
            process.terminate()
        assert process.stdout.read() == ""


def test_a_port_in_use_is_named(kontier):
    with socket.create_server(("127.0.0.1", 0)) as taken:
        port = taken.getsockname()[1]
        done = kontier("serve", "--port", port, status=1)
    assert done.stderr == f"Port {port} is in use. Choose another with --port.\n"
