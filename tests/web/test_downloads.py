"""Which files a browser is allowed to show."""

import pytest
from samples.einvoices import pdf, ubl

from kontier import Source
from kontier.web import downloads


@pytest.mark.parametrize(
    ("content", "kind"),
    [
        (pdf(), "application/pdf"),
        (b"\x89PNG\r\n", "image/png"),
        (ubl(), None),
        (b"<html><script>alert(1)</script>%PDF-1.4", None),
        (b'<svg xmlns="http://www.w3.org/2000/svg"/>', None),
    ],
    ids=["pdf", "png", "xml", "html", "svg"],
)
def test_only_pdfs_and_pictures_are_shown_whatever_their_name(content, kind):
    headers = downloads.show_or_download(Source('in.zip/Büro "1"\r\n.pdf', content)).headers
    assert headers["content-type"] == (kind or "application/octet-stream")
    name = "filename=\"B_ro _1___.pdf\"; filename*=UTF-8''B%C3%BCro%20%221%22%0D%0A.pdf"
    assert headers["content-disposition"] == f"{'inline' if kind else 'attachment'}; {name}"
    assert headers["content-security-policy"].startswith("default-src 'none'")
