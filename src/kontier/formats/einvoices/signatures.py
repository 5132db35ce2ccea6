"""Taking a document out of its .p7m signature. The signature is not verified."""

from asn1crypto import cms

from kontier.domain.problems import InputError


def signed_content(envelope: bytes) -> bytes:
    """The signed bytes, which the envelope may store in many pieces."""
    try:
        content = cms.ContentInfo.load(envelope)["content"]["encap_content_info"]["content"].native
    except (ValueError, TypeError, KeyError, AttributeError, RecursionError):
        raise InputError("einvoice.signature_damaged") from None
    if not isinstance(content, bytes):
        raise InputError("einvoice.detached_signature")
    return content
