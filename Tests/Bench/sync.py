"""How long the unluckiest sync takes while 16 machines write at once, through a store on loopback."""

import hashlib
import statistics
import threading
import time
from concurrent.futures import ThreadPoolExecutor
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

from harness import Bench

MACHINES, EDITS = 16, 10
REMOTE = "s3://team/secrets.vault"


class Store(BaseHTTPRequestHandler):
    """Conditional writes, and nothing else of S3."""

    objects: dict[str, tuple[str, bytes]] = {}
    lock = threading.Lock()

    def answer(self, status: int, tag: str = "", body: bytes = b"") -> None:
        self.send_response(status)
        self.send_header("ETag", tag)
        self.send_header("Content-Length", str(len(body)))
        self.end_headers()
        self.wfile.write(body)

    def do_GET(self) -> None:
        if found := self.objects.get(self.path):
            self.answer(*((304,) if self.headers["If-None-Match"] == found[0] else (200, *found)))
        else:
            self.answer(404, body=b"<Code>NoSuchKey</Code>")

    def do_PUT(self) -> None:
        body = self.rfile.read(int(self.headers["Content-Length"]))
        tag = f'"{hashlib.sha256(body).hexdigest()}"'
        with self.lock:
            is_current = self.headers["If-Match"] == self.objects.get(self.path, (None,))[0]
            if is_current:
                self.objects[self.path] = (tag, body)
        self.answer(200 if is_current else 412, tag)

    def do_DELETE(self) -> None:
        self.objects.pop(self.path, None)
        self.answer(204)

    def log_message(self, *_: object) -> None:
        pass


class Server(ThreadingHTTPServer):
    request_queue_size = 4 * MACHINES


def run(bench: Bench) -> None:
    with Server(("127.0.0.1", 0), Store) as server:
        threading.Thread(target=server.serve_forever, daemon=True).start()
        keys = f"AWS_ENDPOINT_URL=http://127.0.0.1:{server.server_port} AWS_ACCESS_KEY_ID=a AWS_SECRET_ACCESS_KEY=b"

        def on(machine: int, script: str) -> str:
            home = f"$PWD/machine-{machine}"
            return bench.shell(f"export {keys} HOME={home}; mkdir -p $HOME; cd $HOME; {script}")

        def work(machine: int) -> list[float]:
            times = []
            for edit in range(EDITS):
                on(machine, f"vault set edits/{machine}-{edit} --generate")
                start = time.monotonic()
                on(machine, "vault sync")
                times.append((time.monotonic() - start) * 1000)
            return times

        on(0, f"cp ../{bench.vault_of(1_000)} secrets.vault; vault remote set {REMOTE}; vault sync")
        for machine in range(1, MACHINES):
            on(machine, f"vault clone {REMOTE} .")
        with ThreadPoolExecutor(MACHINES) as pool:
            times = [each for own in pool.map(work, range(MACHINES)) for each in own]
        if len(on(0, "vault sync; vault ls edits/").split()) != MACHINES * EDITS:
            raise RuntimeError("an edit was lost")
        server.shutdown()
    bench.ratio(
        f"`sync`, the worst of {MACHINES} machines writing at once",
        max(times),
        "the median",
        statistics.median(times),
        8,
    )
