"""The agent's mind. A few rules stand where a language model would, so that no key is needed."""

import re

import aiohttp
from pipecat.frames.frames import TranscriptionFrame, TTSSpeakFrame
from pipecat.processors.frame_processor import FrameProcessor

GREETING = "Thank you for calling the bakery. How can I help you?"
DIGITS = "zero one two three four five six seven eight nine".split()


def digits_in(text: str) -> str:
    found = re.findall(rf"\d|\b(?:{'|'.join(DIGITS)})\b", text)
    return "".join(str(DIGITS.index(digit)) if digit in DIGITS else digit for digit in found)


class Clerk(FrameProcessor):
    def __init__(self, call_url: str):
        super().__init__()
        self._call_url = call_url
        self._wants_to_cancel = False

    async def process_frame(self, frame, direction):
        await super().process_frame(frame, direction)
        if isinstance(frame, TranscriptionFrame):
            frame = TTSSpeakFrame(await self._reply(frame.text.lower()))
        await self.push_frame(frame, direction)

    async def _reply(self, heard: str) -> str:
        if re.search("bye|that's all", heard):
            return "Thank you for calling. Goodbye."
        self._wants_to_cancel |= "cancel" in heard
        if not self._wants_to_cancel:
            return "I can cancel an order for you. How can I help you?"
        number = digits_in(heard)
        if len(number) != 4:
            return "What is your order number?"
        if "error" in await self._tool("cancel_order", number=number):
            return "I could not cancel that order. What is your order number?"
        self._wants_to_cancel = False
        return "Your order has been cancelled. Is there anything else I can help you with?"

    async def _tool(self, name: str, **arguments) -> dict:
        """dialbench runs the tool on this call's own database, and puts it on the call's timeline."""
        async with aiohttp.request("POST", f"{self._call_url}/tools/{name}", json=arguments) as response:
            return await response.json()
