"""Writes archives for tests."""

import io
import zipfile


def zipped(members, method=zipfile.ZIP_DEFLATED, comment=b""):
    """`members` maps names, which are taken as they are, to text or bytes."""
    output = io.BytesIO()
    with zipfile.ZipFile(output, "w") as archive:
        for name, content in members.items():
            archive.writestr(name if isinstance(name, zipfile.ZipInfo) else zipfile.ZipInfo(name), content, method)
        archive.comment = comment
    return output.getvalue()
