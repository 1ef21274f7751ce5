"""What a file really is, judged by its content. One that holds no table is refused by name."""

import gzip
import io
import lzma
import re
import zipfile
import zlib
from contextlib import suppress
from itertools import islice

from svm_core.errors import InputError
from svm_core.formats.libsvm_data import NUMBER, content_lines
from svm_core.formats.source import MAX_BYTES, is_zip, listed, require_size

MAX_WORKBOOK_BYTES = 200 * 2**20
"""Unpacked. A workbook's XML is far longer than the cells in it."""

ARCHIVE_DAMAGE = (zipfile.BadZipFile, zlib.error, lzma.LZMAError, OSError, EOFError, RuntimeError)

_OLD_OFFICE = b"\xd0\xcf\x11\xe0"
_OLD_OFFICE_PARTS = {"WordDocument": "Word", "PowerPoint Document": "PowerPoint"}
_ZIP_PARTS = {
    "word/document.xml": "Word",
    "ppt/presentation.xml": "PowerPoint",
    "content.xml": "OpenDocument (ODT, ODP)",
    "Index/Document.iwa": "Apple Numbers",
}
# Text formats, and the formats of data science that puremagic does not know.
_SIGNATURES = {
    rb"PAR1[\x00-\x1f]": "Parquet",
    rb"ARROW1\x00": "Feather",
    rb"\x93NUMPY": "NumPy",
    rb"\x80[\x02-\x05]": "Python pickle",
    rb"MATLAB 7\.3": "MATLAB 7.3 (HDF5)",
    rb"\x89HDF": "HDF5",
    rb"RD[AX][23]\n|X\n\x00\x00": "R",
    rb"<stata_dta>": "Stata",
    rb"BZh\d1AY": "bzip2",
    rb"\xfd7zXZ": "xz",
    rb"(?s).{257}ustar": "tar",
    rb"%PDF-": "PDF",
    rb"\{\\rtf": "RTF",
    rb"(?i)\s*<(!doctype html|html|table|meta)\b": "HTML",
    rb"\s*<\?xml": "XML",
    rb'\s*(\{\s*"[^"]*"\s*:|\[\s*[\[{])': "JSON",
    rb"svm_type \w+\s": "LIBSVM model",
    rb"(y\s+(\S+ \S+\s+){2})?x\s+\S+ \S+\s+\d+ \S+ \S+\s": "svm-scale range",
}
_LIBSVM_LINE = re.compile(rf"{NUMBER}(?:\s++(?:qid|\d++):\S++)++")


def unpack(content: bytes) -> bytes:
    """The file inside a gzip, or inside a zip of one file. Any other is returned as it is."""
    try:
        if content.startswith(b"\x1f\x8b"):
            content = gzip.GzipFile(fileobj=io.BytesIO(content)).read(MAX_BYTES + 1)
        elif is_zip(content) and not is_workbook(content):
            content = _only_member(zipfile.ZipFile(io.BytesIO(content)))
    except ARCHIVE_DAMAGE as error:
        raise InputError("This archive is damaged, or protected by a password.") from error
    require_size(len(content))
    return content


def _only_member(archive: zipfile.ZipFile) -> bytes:
    # macOS adds a hidden file for each real one.
    names = [name for name in archive.namelist() if not re.search(r"(^|/)(\.[^/]*)?$", name)]
    for part in _ZIP_PARTS.keys() & names:
        raise _not_a_table(_ZIP_PARTS[part])
    if _holds_a_model(archive):
        raise InputError("This is a saved model, not a table.")
    if len(names) != 1:
        raise InputError(
            "A zip must hold one table, but this holds {count} files: {names}. Unpack it first.",
            count=len(names),
            names=listed(names),
        )
    with archive.open(names[0]) as member:
        return member.read(MAX_BYTES + 1)


def _holds_a_model(archive: zipfile.ZipFile) -> bool:
    return any(name.endswith("libsvm.model") for name in archive.namelist())


def is_saved_model(content: bytes) -> bool:
    with suppress(*ARCHIVE_DAMAGE):
        return is_zip(content) and _holds_a_model(zipfile.ZipFile(io.BytesIO(content)))
    return False


def is_workbook(content: bytes) -> bool:
    if content.startswith(_OLD_OFFICE):
        for part, name in _OLD_OFFICE_PARTS.items():
            if (
                part.encode("utf-16-le") in content
                and "Workbook".encode("utf-16-le") not in content
            ):
                raise _not_a_table(name)
        return True
    if not is_zip(content):
        return False
    try:
        archive = zipfile.ZipFile(io.BytesIO(content))
    except ARCHIVE_DAMAGE as error:
        raise InputError("This workbook or zip is damaged. Was it cut short?") from error
    is_ods = b"opendocument.spreadsheet" in content[:200]
    if not (is_ods or any(name.startswith("xl/") for name in archive.namelist())):
        return False
    require_size(sum(member.file_size for member in archive.infolist()), MAX_WORKBOOK_BYTES)
    return True


def is_matlab(content: bytes) -> bool:
    return content.startswith(b"MATLAB 5.0 MAT-file")


def is_arff(text: str) -> bool:
    return bool(re.match(r"(?:\s++|%[^\r\n]*+)*+@relation\b", text, re.IGNORECASE))


def is_libsvm(text: str) -> bool:
    """Whether it has lines of index:value. Under a header, 9:30 is a time."""
    if ":" not in text:
        return False
    lines = [line.text for line in islice(content_lines(text), 2000)]
    if not any(map(_LIBSVM_LINE.fullmatch, lines)):
        return False
    has_header = not re.match(rf"{NUMBER}(\s|$)", lines[0])
    return not (has_header and len({len(line.split()) for line in lines}) == 1)


def has_only_labels(text: str) -> bool:
    """In LIBSVM's format, these are rows whose features are all 0."""
    return bool(text.strip()) and all(re.fullmatch(NUMBER, own) for _, own in content_lines(text))


def require_plain_text(content: bytes) -> None:
    head = content[:4096].removeprefix(b"\xef\xbb\xbf")
    for signature, name in _SIGNATURES.items():
        if re.match(signature, head):
            raise _not_a_table(name)
    is_utf16 = head.startswith((b"\xff\xfe", b"\xfe\xff"))
    # Only binary files go to puremagic, which would take a header like "BMI,age" for a bitmap.
    if not is_utf16 and len(re.findall(rb"[\x01-\x08\x0e-\x19]|\x00\x00", head)) > 1:
        import puremagic  # noqa: PLC0415 (a model zip is read without it)

        with suppress(puremagic.PureError, IndexError):
            raise _not_a_table(puremagic.magic_string(content)[0].name)
        raise InputError("This is not a text file, nor a workbook.")


def _not_a_table(name: str) -> InputError:
    return InputError(
        "This file's format is {name}, which cannot be read as a table. Use CSV, TSV, XLSX, XLS, "
        "ODS, ARFF, MAT or LIBSVM.",
        name=name,
    )
