"""From a stream of sound to transcripts, on two threads, so that a stop waits for nothing."""

from collections import deque
from collections.abc import Callable, Iterable, Iterator, Sequence
from math import inf
from threading import Condition, Thread

from fusion_nodes.events import Speech
from fusion_nodes.inputs.health import Health
from fusion_nodes.intent.hints import Hints
from fusion_nodes.language.settings import Words
from fusion_nodes.language.stop_words import stop_words_of
from fusion_nodes.language.text import words_of
from fusion_nodes.speech.audio import Samples, save_wave
from fusion_nodes.speech.recogniser import Recogniser
from fusion_nodes.speech.segmenter import Clip, Segmenter
from fusion_nodes.speech.settings import SpeechSettings

_MOST_UTTERANCES, _MOST_GLIMPSES = 4, 2  # waiting
_STALL = 0.5  # s without sound after which an utterance is over
_ECHO = 0.25  # s for which the robot's voice outlasts its topic
_SAME_END = 0.1  # s


class _Lane:
    """A thread that works through a short queue. When that is full, the oldest is lost."""

    def __init__(self, work: Callable[[Clip], None], room: int) -> None:
        self._work, self._waiting = work, deque[Clip](maxlen=room)
        self._changed, self._is_open = Condition(), True
        self._thread = Thread(target=self._run, daemon=True)
        self._thread.start()

    def add(self, clip: Clip) -> bool:
        """False if one was lost. It may have been a "don't", so the others are then doubted."""
        with self._changed:
            had_room = len(self._waiting) != self._waiting.maxlen
            self._waiting.append(clip)
            if not had_room:
                for _ in range(len(self._waiting)):
                    self._waiting.append(self._waiting.popleft()._replace(is_whole=False))
            self._changed.notify()
        return had_room

    def close(self) -> None:
        with self._changed:
            self._is_open = False
            self._changed.notify()
        self._thread.join()

    def _run(self) -> None:
        while True:
            with self._changed:
                self._changed.wait_for(lambda: self._waiting or not self._is_open)
                if not self._is_open:
                    return
                clip = self._waiting.popleft()
            self._work(clip)


class Listener:
    """Give it sound with `hear`, and call `advance` when it calls `wake`, and now and then."""

    def __init__(
        self,
        recogniser: Recogniser,
        settings: Callable[[], SpeechSettings],
        wake: Callable[[], None],
    ) -> None:
        self.hints, self.health = Hints(), Health()
        self.is_deaf = False
        self._recogniser, self._settings, self._wake = recogniser, settings, wake
        self._segmenter = Segmenter(settings)
        self._utterances = _Lane(self._recognise, _MOST_UTTERANCES)
        self._glimpses = _Lane(self._recognise, _MOST_GLIMPSES)
        self._done: deque[tuple[Clip, Speech | Exception]] = deque()
        self._heard = self._stopped = -inf
        self._robot_speaks, self._echo_ends = False, inf

    @property
    def is_speaking(self) -> bool:
        return self._segmenter.is_speaking and not self.is_deaf

    def hear(self, samples: Samples, time: float) -> None:
        """`time` is that of the last sample."""
        self.health.arrive(time)
        if not self.is_deaf:
            self._heard = time
            self._queue(self._segmenter.add(samples, time))

    def lose(self, problem: str, now: float) -> None:
        """Some sound is missing."""
        self.health.drop(problem, now)
        self._segmenter.doubt()

    def robot_speaks(self, speaking: bool, now: float) -> None:
        """Its voice is cut out as an utterance of its own, which the intent node then drops."""
        if speaking and not self._robot_speaks:
            self._queue(self._segmenter.cut())
        if speaking != self._robot_speaks:
            self._robot_speaks, self._echo_ends = speaking, inf if speaking else now + _ECHO

    def advance(self, now: float) -> Iterator[Speech]:
        if abs(now - self._heard) > _STALL:
            self._queue(self._segmenter.stall())
        if now >= self._echo_ends:
            self._echo_ends = inf
            self._queue(self._segmenter.cut())
        if now < self._stopped - _STALL:  # the clock has jumped back
            self._stopped = -inf
        while self._done:
            clip, speech = self._done.popleft()
            if self.is_deaf:
                continue
            if isinstance(speech, Exception):
                self.health.drop(f"An utterance was lost: {speech}", now)
            elif not self._holds_a_stop(speech.transcripts[0], clip):
                yield from [speech] * clip.is_final
            elif (clip.end - _SAME_END if clip.is_final else clip.start) > self._stopped:
                self._stopped = clip.end
                yield speech

    def close(self) -> None:
        self._utterances.close()
        self._glimpses.close()

    def _queue(self, clips: Iterable[Clip]) -> None:
        for clip in clips:
            if not clip.is_final:
                self._glimpses.add(clip)
            elif not self._utterances.add(clip):
                self.health.drop(
                    "The model is too slow for this much talk. Use a smaller one.", clip.end
                )

    def _recognise(self, clip: Clip) -> None:
        settings, recogniser = self._settings(), self._recogniser
        try:
            if clip.is_final:
                speech = recogniser.transcribe(clip, self.hints, settings.hints)
            else:
                speech = recogniser.glimpse(clip)
            self._done += [(clip, speech)] if speech else []
            if speech and clip.is_final and settings.keep_audio:
                save_wave(clip.samples, settings.keep_audio, f"{clip.start:.2f}.wav")
        except Exception as error:  # if this thread died, the robot would be deaf
            self._done.append((clip, error))
        self._wake()

    def _holds_a_stop(self, text: str, clip: Clip) -> bool:
        hints = self.hints
        names = list(map(words_of, hints.names))
        last = words_of(text)[-1:] if clip.is_in_mid_word and not clip.is_final else []
        if last and any(word.startswith(last[0]) for name in names for word in name):
            # It may go on as "stop sign". The next glimpse will tell.
            text = " ".join(each for each in text.split() if words_of(each) != last)

        def names_in(words: Sequence[str]) -> list[tuple[int, int]]:
            spans = ((at, at + len(name), name) for name in names for at in range(len(words)))
            return [(start, end) for start, end, name in spans if list(words[start:end]) == name]

        words = Words(stop=hints.stop, prohibition=hints.prohibition)
        return stop_words_of(words).said_in(text, names_in)
