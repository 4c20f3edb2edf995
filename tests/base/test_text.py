import pytest

from fastbrain.base.errors import FastbrainError
from fastbrain.base.text import read_text

WESTERN = [
    "",
    "é",
    "§§§§\n§M·C§\n",
    "€;°C;µ\n1;2;3\n",
    "# coding: cp1252\n“naïve”\n",
    "1,2\n" * 5000 + "süß\n",
]
WIDER = ["1;−1\n", "█████\n█M░C█\n", "宽,高\n1,2\n", "🐭⬜🧀\n"]
SAVERS = {
    "utf-8": str.encode,
    "utf-8 with a mark": lambda text: text.encode("utf-8-sig"),
    "utf-16": lambda text: f"\ufeff{text}".encode("utf-16-le"),
    "utf-16, big end first": lambda text: f"\ufeff{text}".encode("utf-16-be"),
    "windows-1252": lambda text: text.encode("cp1252"),
}


@pytest.mark.parametrize("line_end", ["\n", "\r\n", "\r"])
@pytest.mark.parametrize("saver", SAVERS)
def test_a_text_reads_the_same_however_it_was_saved(tmp_path, saver, line_end):
    for text in WESTERN if saver == "windows-1252" else WESTERN + WIDER:
        (tmp_path / "file").write_bytes(SAVERS[saver](text.replace("\n", line_end)))
        assert read_text(tmp_path / "file", "maze", 10**6) == text


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        (b"\x89PNG\r\n\x1a\n\0\0\0\rIHDR", "not a maze: it is binary"),
        (b"\x81\x8d\x8f", "not a maze: it is binary"),
        (b"\0" * 21, "larger than 20 bytes"),
    ],
)
def test_binary_and_large_files_are_refused(tmp_path, content, cause):
    (tmp_path / "file").write_bytes(content)
    with pytest.raises(FastbrainError, match=cause):
        read_text(tmp_path / "file", "maze", 20)
