"""The presets: one folder of data each."""

from functools import cache
from pathlib import Path

import msgspec

from annotator.errors import InputError
from annotator.text.preset import Preset

FOLDER = Path(__file__).parent
NAMES = tuple(sorted(path.parent.name for path in FOLDER.glob("*/preset.toml")))


@cache
def load_preset(name: str) -> Preset:
    if name not in NAMES:
        raise InputError(f"There is no preset called “{name}”. Choose from: {', '.join(NAMES)}.", field="preset")
    preset = msgspec.toml.decode((FOLDER / name / "preset.toml").read_bytes(), type=Preset)
    return msgspec.structs.replace(preset, guidelines=(FOLDER / name / "guidelines.md").read_text(encoding="utf-8"))
