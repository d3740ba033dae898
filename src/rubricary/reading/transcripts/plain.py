"""Any other file: shown as it is, line by line."""

from rubricary.reading.transcripts.draft import Draft
from rubricary.reading.transcripts.saved import SavedFile
from rubricary.reading.transcripts.webui_text import USE_JSON_EXPORT


def read(file: SavedFile, draft: Draft) -> bool:
    draft.calls_advice = f"{USE_JSON_EXPORT} For a log of your own, give `transcripts.patterns` in corpus.yml."
    if file.fault:
        line, cause = file.fault
        draft.damage.append((line, f"The file is not valid JSON: {cause}."))
        draft.calls_advice = "It is damaged: export it again."
    elif not file.text.strip():
        draft.damage.append((1, "The file is empty."))
    elif file.data is None:
        # Most often this is a reply that was copied by itself.
        draft.say("assistant", file.text, 1)
    return True
