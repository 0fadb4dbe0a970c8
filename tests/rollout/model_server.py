"""A loopback server that speaks the chat-completions protocol as a script tells it to."""

import json
import threading
from contextlib import contextmanager
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer


def completion(content, finish_reason="stop", **extra):
    return 200, {"choices": [{"message": {"content": content, **extra}, "finish_reason": finish_reason}]}


def as_stream(response):
    """In one piece."""
    choices = [choice | {"index": 0, "delta": choice.pop("message")} for choice in response.get("choices", ())]
    chunk = {"id": "1", "object": "chat.completion.chunk", "created": 1, "model": "m", "choices": choices}
    return f"data: {json.dumps(chunk)}\n\ndata: [DONE]\n\n"


@contextmanager
def model_server(respond):
    """`respond(body)` gives a status, a JSON value or bytes, and perhaps headers; or None to drop the connection.

    It may have `routes`, which answer other paths in the same way.
    """
    routes = getattr(respond, "routes", {})

    class Handler(BaseHTTPRequestHandler):
        def do_GET(self):
            self.answer(*(routes[self.path](None) if self.path in routes else (404, {})))

        def do_POST(self):
            body = json.loads(self.rfile.read(int(self.headers["Content-Length"])))
            if self.path in routes:
                self.answer(*routes[self.path](body))
                return
            server.requests.append({"path": self.path, "key": self.headers["Authorization"], "body": body})
            if response := respond(body):
                self.answer(*response, is_stream=body.get("stream"))

        def answer(self, status, value, headers=None, is_stream=False):
            self.send_response(status)
            for name, text in ({"Retry-After": "0"} if headers is None else headers).items():
                self.send_header(name, text)
            self.send_header("Content-Type", "text/event-stream" if is_stream else "application/json")
            self.end_headers()
            is_raw = isinstance(value, bytes)
            self.wfile.write(value if is_raw else (as_stream if is_stream else json.dumps)(value).encode())

        def log_message(self, *_):
            pass

    with ThreadingHTTPServer(("127.0.0.1", 0), Handler) as server:
        server.requests, server.url = [], f"http://127.0.0.1:{server.server_port}/v1"
        threading.Thread(target=server.serve_forever, args=(0.01,), daemon=True).start()
        try:
            yield server
        finally:
            server.shutdown()
