"""A Pipecat pipeline with local speech. It answers voice_ws at /voice and Twilio Media Streams at /twilio."""

import argparse
import functools
import socket
from pathlib import Path

import uvicorn
from fastapi import FastAPI, WebSocket
from huggingface_hub import hf_hub_download
from pipecat.audio.utils import create_stream_resampler
from pipecat.audio.vad.silero import SileroVADAnalyzer
from pipecat.audio.vad.vad_analyzer import VADParams
from pipecat.frames.frames import InputAudioRawFrame, OutputAudioRawFrame, TTSSpeakFrame
from pipecat.pipeline.pipeline import Pipeline
from pipecat.pipeline.worker import PipelineParams, PipelineWorker
from pipecat.processors.audio.vad_processor import VADProcessor
from pipecat.runner.utils import parse_telephony_websocket
from pipecat.serializers.base_serializer import FrameSerializer
from pipecat.serializers.twilio import TwilioFrameSerializer
from pipecat.services.piper.tts import PiperTTSService
from pipecat.transports.websocket.fastapi import FastAPIWebsocketParams, FastAPIWebsocketTransport
from pipecat.workers.runner import WorkerRunner
from piper import PiperVoice

from hearing import HEARING_RATE, Moonshine, MoonshineSTT

VOICE = "en/en_US/ljspeech/medium/en_US-ljspeech-medium.onnx"
VOICE_WS_RATE = 24_000

hf_hub_download("rhasspy/piper-voices", f"{VOICE}.json")
voice = Path(hf_hub_download("rhasspy/piper-voices", VOICE))
speaking = functools.partial(
    PiperTTSService, download_dir=voice.parent, settings=PiperTTSService.Settings(voice=voice.stem)
)
load_afresh = PiperVoice.load


@functools.cache
def load_once(*args, **options):
    """Each call's service would load the voice again, while its caller waits for the greeting."""
    loaded = load_afresh(*args, **options)
    # With no randomness, and a little slower, a line is clear and sounds the same on every call.
    loaded.config.noise_scale = loaded.config.noise_w_scale = 0
    loaded.config.length_scale = 1.15
    return loaded


PiperVoice.load = load_once
speaking()
moonshine = Moonshine()
app = FastAPI()


class VoiceWsSerializer(FrameSerializer):
    """voice_ws is bare 24 kHz PCM in binary frames."""

    def __init__(self):
        super().__init__()
        self._resampler = create_stream_resampler()

    async def serialize(self, frame):
        return frame.audio if isinstance(frame, OutputAudioRawFrame) else None

    async def deserialize(self, data):
        audio = await self._resampler.resample(data, VOICE_WS_RATE, HEARING_RATE)
        return InputAudioRawFrame(audio, HEARING_RATE, num_channels=1) if audio else None


@app.websocket("/voice")
async def voice_ws(websocket: WebSocket):
    await websocket.accept()
    await converse(websocket, VoiceWsSerializer(), VOICE_WS_RATE, websocket.headers["X-Dialbench-Url"])


@app.websocket("/twilio")
async def twilio(websocket: WebSocket):
    await websocket.accept()
    _, call = await parse_telephony_websocket(websocket)
    # Left on, auto_hang_up would ask Twilio's REST API to end a call that Twilio never placed.
    params = TwilioFrameSerializer.InputParams(auto_hang_up=False)
    serializer = TwilioFrameSerializer(call.stream_id, params=params)
    await converse(websocket, serializer, 8000, call.body["X-Dialbench-Url"])


async def converse(websocket: WebSocket, serializer: FrameSerializer, line_rate: int, call_url: str):
    transport = FastAPIWebsocketTransport(
        websocket, FastAPIWebsocketParams(audio_in_enabled=True, audio_out_enabled=True, serializer=serializer)
    )
    tts = speaking()
    vad = VADProcessor(vad_analyzer=SileroVADAnalyzer(params=VADParams(stop_secs=1.0)))
    mind = app.state.mind(call_url)
    worker = PipelineWorker(
        Pipeline([transport.input(), vad, MoonshineSTT(moonshine), mind, tts, transport.output()]),
        params=PipelineParams(audio_in_sample_rate=HEARING_RATE, audio_out_sample_rate=line_rate),
    )

    @transport.event_handler("on_client_connected")
    async def greet(*_):
        await worker.queue_frame(TTSSpeakFrame(app.state.greeting))

    @transport.event_handler("on_client_disconnected")
    async def hang_up(*_):
        await worker.cancel()

    runner = WorkerRunner(handle_sigint=False)
    await runner.add_workers(worker)
    await runner.run()


def serve(mind, greeting: str):
    """`mind` is given each call's URL, and makes the processor that turns what was heard into what to say."""
    app.state.mind, app.state.greeting = mind, greeting
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--port", type=int, default=8008, help="0 takes a free one")
    listener = socket.create_server(("127.0.0.1", parser.parse_args().port))
    print(f"Answering at ws://127.0.0.1:{listener.getsockname()[1]}/voice and /twilio", flush=True)
    uvicorn.Server(uvicorn.Config(app)).run([listener])
