import json, os, threading
from datetime import datetime, timezone
from urllib.parse import quote
from urllib.request import urlopen


def report(call_id, name, arguments, result=None, error=None):
    """Call this when a tool has finished. call_id is the X-Dialbench header, which only test calls have."""
    if not call_id or "DIALBENCH_URL" not in os.environ:
        return
    url = f"{os.environ['DIALBENCH_URL']}/v1/calls/{quote(call_id, safe='')}/events"
    event = {"type": "tool", "name": name, "arguments": arguments, "result": result, "error": error}
    body = json.dumps({**event, "endedAt": datetime.now(timezone.utc).isoformat()}, default=str).encode()
    # On a thread, so that the report adds nothing to the latency that is being measured.
    threading.Thread(target=lambda: urlopen(url, body, timeout=5).close()).start()
