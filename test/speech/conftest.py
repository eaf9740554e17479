from functools import cache

import pytest

from fusion_nodes import BadInput


@pytest.fixture(scope="session")
def whisper():
    """Loads a model by name, once."""
    module = pytest.importorskip("fusion_nodes.speech.whisper", reason="the speech extra is absent")

    @cache
    def load(name="openai/whisper-base"):
        try:
            return module.Whisper(name)
        except BadInput as error:
            if "cannot be fetched" in str(error):
                pytest.skip(str(error))
            raise

    return load


@pytest.fixture(scope="session")
def track(whisper):
    """Synthesised speech."""
    voices = pytest.importorskip("benchmarks.voices", reason="piper-tts is absent; use ./run test")
    whisper()
    try:
        voices.spoken("hello")
    except Exception as error:
        pytest.skip(f"the voice cannot be fetched: {error}")
    return voices.track
