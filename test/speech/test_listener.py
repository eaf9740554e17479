"""The stream: cutting, the two lanes, and each way that sound arrives."""

import io
from threading import Event
from types import SimpleNamespace as Fields

import numpy as np
import pytest

pytest.importorskip("faster_whisper", reason="the speech extra is absent; use ./run test")

import av

from fusion_nodes import BadInput
from fusion_nodes.intent.hints import Hints
from fusion_nodes.speech.audio import RATE
from fusion_nodes.speech.audio_messages import AudioMessages
from fusion_nodes.speech.listener import Listener
from fusion_nodes.speech.recogniser import Recogniser
from fusion_nodes.speech.segmenter import Segmenter
from fusion_nodes.speech.settings import SpeechSettings
from fusion_nodes.speech.shortfall import Shortfall


class Held(Recogniser):
    """The real recogniser, whose transcriptions last until they are let go."""

    def __init__(self, whisper):
        super().__init__(whisper)
        self.go = Event()

    def transcribe(self, *arguments):
        self.go.wait()
        return super().transcribe(*arguments)


@pytest.fixture
def listening(whisper):
    made = []

    def listen(**settings):
        recogniser, woken = Held(whisper("openai/whisper-tiny")), Event()
        listener = Listener(recogniser, lambda: SpeechSettings(**settings), woken.set)
        made.append((recogniser, listener))

        def wait_for(count, now):
            heard = []
            while len(heard) < count:
                assert woken.wait(30)
                woken.clear()
                heard += listener.advance(now)
            return heard

        return listener, recogniser.go, wait_for

    yield listen
    for recogniser, listener in made:
        recogniser.go.set()
        listener.close()


def test_a_stop_overtakes_a_transcription_and_is_not_said_twice(listening, track):
    listener, go, wait_for = listening()
    sound, spans = track(1, "Give me the bowl.", 1, "Stop!", 1, "Pass the cup.", 1)
    middle = round((spans[1][1] + 0.9) * RATE)
    listener.hear(sound[:middle], middle / RATE)
    (stop,) = wait_for(1, middle / RATE)
    assert "stop" in stop.transcripts[0].lower() and stop.end == pytest.approx(spans[1][1], abs=0.2)
    go.set()
    listener.hear(sound[middle:], len(sound) / RATE)
    times = [each.time for each in wait_for(2, len(sound) / RATE)]
    assert times == pytest.approx([spans[0][0], spans[2][0]], abs=0.2)


def test_the_queue_is_bounded_and_what_follows_a_loss_is_doubted(listening, track):
    listener, go, wait_for = listening()
    sound, _ = track(1, *["Give me the bowl.", 0.8] * 8)
    listener.hear(sound, len(sound) / RATE)
    assert listener.health.dropped >= 3
    go.set()
    assert all(sum(each.scores) < 0.2 for each in wait_for(4, len(sound) / RATE)[1:])


def test_the_robots_voice_is_cut_from_the_answer_that_follows_it(listening, track):
    listener, go, wait_for = listening()
    sound, (asked, answered) = track(0.5, "Do you mean the bowl?", 0.35, "The bottle.", 1)
    listener.robot_speaks(True, 0.4)
    for end in range(512, len(sound), 512):
        listener.hear(sound[end - 512 : end], end / RATE)
        listener.robot_speaks(end / RATE < asked[1], end / RATE)
        assert not list(listener.advance(end / RATE))
    go.set()
    assert wait_for(2, len(sound) / RATE)[1].time == pytest.approx(answered[0], abs=0.15)


def hear_with_robot(listener, sound, start, end):
    heard = []
    for at in range(512, len(sound), 512):
        listener.hear(sound[at - 512 : at], at / RATE)
        listener.robot_speaks(start < at / RATE < end, at / RATE)
        heard += listener.advance(at / RATE)
    return heard


def test_the_tail_of_words_that_began_over_the_robot_is_doubted(listening, track):
    listener, go, wait_for = listening()
    sound, ((start, _),) = track(1, "Never pick up the red cup.", 1)
    hear_with_robot(listener, sound, 0.2, start + 0.1)
    go.set()
    assert sum(wait_for(1, len(sound) / RATE)[-1].scores) < 0.2


@pytest.mark.parametrize("robot", [(0.25, 9), (-0.8, -0.1)])
def test_a_stop_is_heard_across_the_start_or_end_of_the_robots_voice(listening, track, robot):
    listener, _, wait_for = listening()
    sound, ((start, _),) = track(1, "Stop!", 1)
    heard = hear_with_robot(listener, sound, *(start + each for each in robot))
    assert "stop" in (heard or wait_for(1, len(sound) / RATE))[0].transcripts[0].lower()


@pytest.mark.parametrize(("fate", "found"), [("lost", 1), ("late", 0)])
def test_blocks_that_never_come_are_told_from_those_that_come_late(fate, found):
    arrivals = np.arange(600) * 0.03 * 1.001 + np.random.default_rng(0).uniform(0, 0.02, 600)
    held = np.arange(300, 306 if fate == "lost" else 330)
    arrivals[held] = arrivals[held[-1]]
    shortfall, came = Shortfall(), np.delete(arrivals, held) if fate == "lost" else arrivals
    assert sum(shortfall.is_found(0.03, each) for each in came) == found


def test_an_utterance_that_lacks_some_sound_is_doubted(listening, track):
    listener, go, wait_for = listening()
    sound, _ = track(1, "Please pick up the red cup.", 1)
    listener.hear(sound[: round(1.5 * RATE)], 1.5)
    listener.lose("Some sound never came.", 1.5)
    listener.hear(sound[round(1.5 * RATE) :], len(sound) / RATE)
    go.set()
    assert sum(wait_for(1, len(sound) / RATE)[0].scores) < 0.2


def test_sound_is_kept_only_where_a_folder_is_set(listening, track, tmp_path):
    listener, go, wait_for = listening(keep_audio=str(tmp_path / "kept"))
    go.set()
    sound, _ = track(1, "Give me the bowl.", 1)
    listener.hear(sound, len(sound) / RATE)
    wait_for(1, len(sound) / RATE)
    listener.close()
    assert [each.stat().st_mode & 0o777 for each in (tmp_path / "kept").iterdir()] == [0o600]


def test_endless_talk_is_cut_into_doubted_pieces_of_bounded_length(track):
    sound, _ = track(*["and then we went on along the road"] * 12)
    segmenter = Segmenter(lambda: SpeechSettings(longest=5.0))
    clips = [each for each in segmenter.add(sound, len(sound) / RATE) if each.is_final]
    assert len(clips) > 3 and all(len(it.samples) < 5.5 * RATE and not it.is_whole for it in clips)


def tone(rate, channels):
    return np.repeat(np.sin(2 * np.pi * 440 * np.arange(rate) / rate) / 2, channels)


def as_mp3(sound, rate):
    with av.open(buffer := io.BytesIO(), "w", format="mp3") as file:
        stream = file.add_stream("mp3", rate, layout="mono")
        frame = av.AudioFrame.from_ndarray(sound.astype("f4")[None], "fltp", "mono")
        frame.sample_rate = rate
        for packet in [*stream.encode(frame), *stream.encode(None)]:
            file.mux(packet)
    return buffer.getvalue()[200:]  # a subscriber joins in mid-stream


def is_the_tone(samples):
    spectrum = np.abs(np.fft.rfft(samples))
    pitch, level = spectrum.argmax() * RATE / len(samples), np.abs(samples).max()
    return (pitch, level, len(samples)) == pytest.approx((440, 0.5, RATE), rel=0.15)


@pytest.mark.parametrize(("rate", "channels"), [(16_000, 1), (44_100, 2), (8_000, 6)])
def test_audio_common_in_any_rate_and_channel_count(rate, channels):
    sound = (tone(rate, channels) * 32767).astype("<i2")
    ours, theirs = AudioMessages(SpeechSettings()), AudioMessages(SpeechSettings())
    ours.describe(
        Fields(coding_format="wave", sample_format="S16LE", sample_rate=rate, channels=channels)
    )
    assert is_the_tone(ours.samples(Fields(data=sound.tobytes())))
    info = Fields(format=8, rate=rate, channels=channels)
    assert is_the_tone(
        theirs.samples(Fields(audio=Fields(info=info, audio_data=Fields(int16_data=sound))))
    )


def test_audio_captures_default_is_mp3():
    messages, data = AudioMessages(SpeechSettings()), as_mp3(tone(RATE, 1), RATE)
    blocks = [messages.samples(Fields(data=data[at : at + 500])) for at in range(0, len(data), 500)]
    assert is_the_tone(np.concatenate(blocks))


def test_plain_samples_are_not_taken_for_mp3():
    with pytest.raises(BadInput, match="not MP3"):
        AudioMessages(SpeechSettings()).samples(
            Fields(data=(tone(RATE, 1) * 9).astype("<i2").tobytes())
        )


@pytest.mark.parametrize("data", [b"odd", bytes(5_000_000)], ids=["odd", "huge"])
def test_bad_audio_is_refused(data):
    with pytest.raises(BadInput):
        AudioMessages(SpeechSettings(coding="wave")).samples(Fields(data=data))


@pytest.mark.parametrize("text", ["[]", "{", '{"names": [1]}', '{"names": 3}'])
def test_bad_hints_are_refused(text):
    with pytest.raises(BadInput, match="lists of texts"):
        Hints.from_json(text)
