"""A restaurant's booking agent. A few rules stand where a language model would, so that no key is needed."""

import json
import re
from urllib.request import Request, urlopen

GREETING = "Thank you for calling the Copper Kettle. How can I help you?"
GOODBYE = "Thank you for calling. Goodbye."
NUMBERS = "zero one two three four five six seven eight nine".split()


def book_table(day: str, guests: int) -> dict:
    """Stands for the restaurant's booking system, in which Friday is full."""
    if day == "Friday":
        return {"error": "no table is free"}
    return {"day": day, "guests": guests, "table": 12}


class Host:
    """One conversation. `call_url` is the X-Dialbench-Url of a test call."""

    def __init__(self, call_url: str | None):
        self.call_url = call_url
        self.day = None
        self.guests = None

    def reply(self, heard: str) -> str:
        heard = heard.lower()
        if "bye" in heard:
            return GOODBYE
        if day := re.search("friday|saturday|sunday", heard):
            self.day = day[0].capitalize()
        if number := re.search(rf"\b(\d+|{'|'.join(NUMBERS)})\b", heard):
            self.guests = int(number[0]) if number[0].isdigit() else NUMBERS.index(number[0])
        if not self.guests:
            return "How many people are coming?"
        if not self.day:
            return "Which day would you like?"

        day, self.day = self.day, None
        result = self.run(book_table, day=day, guests=self.guests)
        return f"Your table is booked for {day}. Is there anything else?"

    def run(self, tool, **arguments) -> dict:
        """Runs a tool. On a test call, it also tells dialbench."""
        result = tool(**arguments)
        if self.call_url:
            report = {"type": "tool", "name": tool.__name__, "arguments": arguments, "result": result}
            urlopen(Request(f"{self.call_url}/events", json.dumps(report).encode())).close()
        return result
