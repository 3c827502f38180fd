"""Serves the host in text, as an OpenAI-compatible endpoint. Usage: python3 chat.py PORT"""

import json
import sys
from http.server import BaseHTTPRequestHandler, HTTPServer

from host import GREETING, Host

hosts = {}


class Chat(BaseHTTPRequestHandler):
    def do_POST(self):
        messages = json.loads(self.rfile.read(int(self.headers["Content-Length"])))["messages"]
        call_url = self.headers["X-Dialbench-Url"]
        host = hosts.setdefault(call_url, Host(call_url))
        text = GREETING if len(messages) == 1 else host.reply(messages[-1]["content"])
        self.send_response(200)
        self.send_header("Content-Type", "application/json")
        self.end_headers()
        self.wfile.write(json.dumps({"choices": [{"message": {"role": "assistant", "content": text}}]}).encode())


HTTPServer(("127.0.0.1", int(sys.argv[1])), Chat).serve_forever()
