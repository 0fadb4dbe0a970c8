"""A loopback server that speaks the chat-completions protocol as a script tells it to."""

import json
import threading
from contextlib import contextmanager
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer


def completion(content, finish_reason="stop", **extra):
    return 200, {"choices": [{"message": {"content": content, **extra}, "finish_reason": finish_reason}]}


@contextmanager
def model_server(respond):
    """`respond(body)` gives a status and a JSON value, or None to drop the connection."""

    class Handler(BaseHTTPRequestHandler):
        def do_POST(self):
            body = json.loads(self.rfile.read(int(self.headers["Content-Length"])))
            server.requests.append({"path": self.path, "key": self.headers["Authorization"], "body": body})
            if response := respond(body):
                self.send_response(response[0])
                self.send_header("Retry-After", "0")
                self.end_headers()
                self.wfile.write(json.dumps(response[1]).encode())

        def log_message(self, *_):
            pass

    with ThreadingHTTPServer(("127.0.0.1", 0), Handler) as server:
        server.requests, server.url = [], f"http://127.0.0.1:{server.server_port}/v1"
        threading.Thread(target=server.serve_forever, args=(0.01,), daemon=True).start()
        try:
            yield server
        finally:
            server.shutdown()
