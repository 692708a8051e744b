"""A loopback server that streams at a rate: /RATE/COUNT. Each delta holds the time it was sent."""

import socketserver
import time

from tests.bench.inputs import frames

OPENING, DELTA, ENDING = (lambda f: (b"".join(f[:2]), f[2], b"".join(f[3:])))(frames(6))
BEFORE, _, AFTER = DELTA.rpartition(b'"}}')


class Handler(socketserver.StreamRequestHandler):
    disable_nagle_algorithm = True

    def handle(self):
        while line := self.rfile.readline():
            rate, count = map(int, line.split()[1].split(b"/")[1:3])
            head = b"".join(iter(self.rfile.readline, b"\r\n")).lower()
            self.rfile.read(int(head.partition(b"content-length:")[2].split(b"\r")[0] or 0))
            self.wfile.write(
                b"HTTP/1.1 200 OK\r\ncontent-type: text/event-stream\r\n"
                b"transfer-encoding: chunked\r\n\r\n" + chunk(OPENING)
            )
            start, each = time.monotonic(), max(1, rate // 1000)
            for sent in range(0, count, each):
                time.sleep(max(0, start + (sent + each) / rate - time.monotonic()))
                self.wfile.write(chunk(b'%s @%.6f"}}%s' % (BEFORE, time.monotonic(), AFTER) * each))
            self.wfile.write(chunk(ENDING) + chunk(b""))


def chunk(data):
    return b"%x\r\n%s\r\n" % (len(data), data)


class Server(socketserver.ThreadingTCPServer):
    request_queue_size = 512

    def handle_error(self, *_):
        """Clients are killed in mid-stream."""


if __name__ == "__main__":
    with Server(("127.0.0.1", 0), Handler) as server:
        print(server.server_address[1], flush=True)
        server.serve_forever()
