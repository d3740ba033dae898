"""A result file to a `Transcript`, through the first format that knows it."""

from collections.abc import Callable
from pathlib import Path

from rubricary.model.diagnostics import Diagnostic, UnreadableFileError, finding
from rubricary.model.settings import LogPatterns, Settings
from rubricary.model.transcript import Call, Transcript
from rubricary.reading.text import MAX_TRANSCRIPT_BYTES, read_text
from rubricary.reading.transcripts import messages, plain, text_log, webui_export, webui_text
from rubricary.reading.transcripts.cleaning import without_controls
from rubricary.reading.transcripts.draft import Draft
from rubricary.reading.transcripts.saved import SavedFile

# A reader adds to the draft and returns true, or returns false if the file is not in its format.
FORMATS: dict[str, Callable[[SavedFile, Draft], bool]] = {
    "Open WebUI export": webui_export.read,
    "API messages": messages.read,
    "Open WebUI text": webui_text.read,
    "text log": text_log.read,
    "plain": plain.read,
}

_NOT_RECORDED = "Calls not recorded in this file."
_MOST_WARNINGS = 5


def load_transcript(file: Path, path: str, settings: Settings) -> tuple[Transcript, list[Diagnostic]]:
    """Never raises: whatever is wrong with the file is a warning, since its grade still counts."""
    try:
        text = read_text(file, path, MAX_TRANSCRIPT_BYTES)
    except UnreadableFileError as error:
        return _unreadable(path, error.diagnostic.message, error.diagnostic.fix)
    return read_transcript(text, path, settings)


def read_transcript(text: str, path: str, settings: Settings) -> tuple[Transcript, list[Diagnostic]]:
    if _is_binary(text):
        return _unreadable(path, "The file is binary, not text.", "Save the conversation as text or JSON.")
    text = without_controls(text)
    name, draft = _read(text, settings.transcripts.patterns)
    if settings.redact.patterns:
        text = _redact(text, draft, settings)
    calls = tuple(entry for entry in draft.entries if isinstance(entry, Call))
    note = draft.calls_advice and f"{_NOT_RECORDED} {draft.calls_advice}"
    transcript = Transcript(path, name, text, tuple(draft.entries), calls, note, without_controls(draft.model))
    damage = list(dict.fromkeys(draft.damage))[:_MOST_WARNINGS]
    return transcript, [finding("damaged-transcript", path, line, message) for line, message in damage]


def _read(text: str, patterns: LogPatterns) -> tuple[str, Draft]:
    file = SavedFile(text, patterns)
    for name, read in FORMATS.items():
        draft = Draft()
        try:
            if read(file, draft):
                return name, draft
        except RecursionError:
            file.data, file.fault = None, (1, "the nesting is too deep")
    raise AssertionError("The last format takes any file.")


def _redact(text: str, draft: Draft, settings: Settings) -> str:
    """Mask the draft, and return the masked text."""
    # Its patterns take a while to compile, and most corpora redact nothing.
    from rubricary.reading.transcripts.masking import lost_words_masker, mask, mask_entries

    masked = mask(text, settings.redact)
    if masked != text:
        # A pattern may lean on context that only the whole file has. But a mask over its syntax must lose no call.
        _, from_masked = _read(masked, settings.transcripts.patterns)
        if _shape(from_masked) == _shape(draft):
            draft.entries, draft.model = from_masked.entries, from_masked.model
        else:
            hide_lost_words = lost_words_masker(text, masked)
            draft.entries = mask_entries(draft.entries, lambda part: hide_lost_words(mask(part, settings.redact)))
            draft.model = hide_lost_words(draft.model)
    draft.entries = mask_entries(draft.entries, lambda part: mask(part, settings.redact))
    draft.model = mask(draft.model, settings.redact)
    return masked


def _shape(draft: Draft) -> list[object]:
    return [(entry.result is None, entry.failed) if isinstance(entry, Call) else entry.role for entry in draft.entries]


def _is_binary(text: str) -> bool:
    head = text[:2000].rstrip("\0")
    return head.startswith(("%PDF-", "PK\x03\x04")) or (
        "\0" in head and len(without_controls(head)) < len(head) * 0.9 - 20
    )


def _unreadable(path: str, message: str, fix: str) -> tuple[Transcript, list[Diagnostic]]:
    transcript = Transcript(path, "plain", "", calls_note=f"{_NOT_RECORDED} {message}")
    return transcript, [finding("damaged-transcript", path, 1, message, fix)]
