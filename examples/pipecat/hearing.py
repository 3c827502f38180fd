"""Speech recognition with Moonshine, on the ONNX Runtime that Pipecat already installs."""

import asyncio
import json
from pathlib import Path

import numpy as np
import onnxruntime
from huggingface_hub import hf_hub_download
from pipecat.frames.frames import TranscriptionFrame
from pipecat.services.settings import STTSettings
from pipecat.services.stt_service import SegmentedSTTService
from pipecat.utils.time import time_now_iso8601

MODEL = "onnx-community/moonshine-base-ONNX"
HEARING_RATE = 16_000
START, END = 1, 2


class Moonshine:
    def __init__(self):
        options = onnxruntime.SessionOptions()
        options.intra_op_num_threads = 1
        self._encoder, self._decoder = (
            onnxruntime.InferenceSession(hf_hub_download(MODEL, f"onnx/{name}.onnx"), options)
            for name in ("encoder_model", "decoder_model_merged_quantized")
        )
        vocabulary = json.loads(Path(hf_hub_download(MODEL, "tokenizer.json")).read_bytes())["model"]["vocab"]
        self._pieces = {token: piece.replace("▁", " ") for piece, token in vocabulary.items() if piece[0] != "<"}

    def transcribe(self, pcm: bytes) -> str:
        audio = np.frombuffer(pcm, np.int16).astype(np.float32)[None] / 32768
        [encoded] = self._encoder.run(None, {"input_values": audio})
        caches = [entry for entry in self._decoder.get_inputs() if entry.name.startswith("past")]
        past = {entry.name: np.zeros((1, entry.shape[1], 0, entry.shape[3]), np.float32) for entry in caches}
        tokens = [START]
        while tokens[-1] != END and len(tokens) < 8 + 8 * audio.size / HEARING_RATE:
            first = len(tokens) == 1
            step = {"input_ids": [tokens[-1:]], "encoder_hidden_states": encoded, "use_cache_branch": [not first]}
            logits, *present = self._decoder.run(None, step | past)
            if first:
                logits[0, -1, END] = -np.inf  # The model sometimes ends at once on clear speech.
            tokens.append(int(logits[0, -1].argmax()))
            past |= {name: value for name, value in zip(past, present) if first or ".decoder." in name}
        return "".join(self._pieces.get(token, "") for token in tokens).strip()


class MoonshineSTT(SegmentedSTTService):
    wants_wav_segments = False

    def __init__(self, moonshine: Moonshine):
        super().__init__(settings=STTSettings(model=MODEL, language=None), ttfs_p99_latency=1)
        self._moonshine = moonshine

    async def run_stt(self, audio: bytes):
        text = await asyncio.to_thread(self._moonshine.transcribe, audio)
        yield TranscriptionFrame(text, "caller", time_now_iso8601())
