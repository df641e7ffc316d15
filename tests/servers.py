"""A server on loopback, which answers by a function."""

import threading
from contextlib import contextmanager
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

HEADERS = {}  # of the requests that came to each address


@contextmanager
def serving(answer):
    """Yield its address. `answer(method, path, body)` gives a status, a body and, if it likes, headers."""

    class Handler(BaseHTTPRequestHandler):
        def respond(self):
            HEADERS[address].append(self.headers)
            sent = self.rfile.read(int(self.headers.get("Content-Length", 0)))
            status, body, *headers = answer(self.command, self.path, sent)
            self.send_response(status)
            for name, value in {"Content-Length": len(body), **(headers[0] if headers else {})}.items():
                self.send_header(name, str(value))
            self.end_headers()
            if self.command != "HEAD":
                self.wfile.write(body)

        do_GET = do_HEAD = do_POST = respond

        def log_message(self, *_):
            pass

    class Server(ThreadingHTTPServer):
        request_queue_size = 64  # many clients may connect at once

    with Server(("127.0.0.1", 0), Handler) as server:
        HEADERS[address := f"http://127.0.0.1:{server.server_port}"] = []
        threading.Thread(target=server.serve_forever, args=[0.01], daemon=True).start()
        try:
            yield address
        finally:
            server.shutdown()
