"""Serves the host by voice, with the Pipecat example's pipeline. Usage: python phone.py --port PORT"""

import asyncio
import sys
from pathlib import Path

from pipecat.frames.frames import EndWorkerFrame, TranscriptionFrame, TTSSpeakFrame
from pipecat.processors.frame_processor import FrameProcessor

from host import GOODBYE, GREETING, Host

sys.path.append(str(Path(__file__).parent.parent / "pipecat"))
from voice import serve


class HostOnPhone(FrameProcessor):
    def __init__(self, call_url: str):
        super().__init__()
        self.host = Host(call_url)

    async def process_frame(self, frame, direction):
        await super().process_frame(frame, direction)
        if not isinstance(frame, TranscriptionFrame):
            return await self.push_frame(frame, direction)
        text = await asyncio.to_thread(self.host.reply, frame.text)
        await self.push_frame(TTSSpeakFrame(text))


serve(HostOnPhone, GREETING)
