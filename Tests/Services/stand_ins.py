"""stand_ins.py FOLDER COMMAND…: runs COMMAND beside loopback stand-ins for the services that a sandbox knows by name.

They speak TLS under their real names, behind a proxy that leads nowhere else. COMMAND gets that proxy and the
certificate in its environment. Each service wants the secret made-up-for-SERVICE, in its own header.
"""

import base64
import io
import json
import os
import ssl
import subprocess
import sys
import tarfile
import threading
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path

FOLDER = Path(sys.argv[1])
TLS = ssl.SSLContext(ssl.PROTOCOL_TLS_SERVER)
GIT_LOGIN = base64.b64encode(b"x-access-token:made-up-for-github").decode()
CREDENTIALS = {
    "api.openai.com": ("Authorization", "Bearer made-up-for-openai"),
    "api.anthropic.com": ("X-Api-Key", "made-up-for-anthropic"),
    "api.cloudflare.com": ("Authorization", "Bearer made-up-for-cloudflare"),
    "api.github.com": ("Authorization", "Bearer made-up-for-github"),
    "github.com": ("Authorization", f"Basic {GIT_LOGIN}"),
    "registry.npmjs.org": ("Authorization", "Bearer made-up-for-npm"),
}
PACKAGE = {"name": "@team/private", "version": "1.0.0"}
TARBALL = "registry.npmjs.org/@team/private/-/private-1.0.0.tgz"
ANSWERS = {
    "api.openai.com/v1/models": {"object": "list", "data": []},
    "api.anthropic.com/v1/messages": {"type": "message", "content": [{"type": "text", "text": "Hello back"}]},
    "api.cloudflare.com/client/v4/user/tokens/verify": {"success": True, "result": {"id": "1", "status": "active"}},
    "api.github.com/user": {"login": "tester"},
    "api.github.com/repos/team/project": {"full_name": "team/project"},
    "registry.npmjs.org/-/whoami": {"username": "tester"},
    "registry.npmjs.org/@team%2fprivate": {
        "name": PACKAGE["name"],
        "dist-tags": {"latest": "1.0.0"},
        "versions": {"1.0.0": PACKAGE | {"dist": {"tarball": f"https://{TARBALL}"}}},
    },
}
ANOTHER_REQUEST = threading.Event()


def tarball() -> bytes:
    packed = io.BytesIO()
    with tarfile.open(fileobj=packed, mode="w:gz") as archive:
        for name, text in {"package.json": json.dumps(PACKAGE), "index.js": "module.exports = 'installed'"}.items():
            member = tarfile.TarInfo(f"package/{name}")
            member.size = len(text)
            archive.addfile(member, io.BytesIO(text.encode()))
    return packed.getvalue()


class Service(BaseHTTPRequestHandler):
    protocol_version = "HTTP/1.1"

    def do_CONNECT(self) -> None:
        self.send_response(200)
        self.end_headers()
        with TLS.wrap_socket(self.connection, server_side=True) as secured:
            Service(secured, self.client_address, self.server)
        self.close_connection = True

    def do_GET(self) -> None:
        body = self.read_body()
        host = self.headers["Host"]
        place = host + self.path
        name, value = CREDENTIALS[host]
        if self.headers.get_all(name) != [value] or "vault_stand_in" in str(self.headers):
            self.answer(401, b"{}")
        elif host == "github.com":
            self.serve_git(body)
        elif place == "api.openai.com/v1/chat/completions":
            self.serve_events(value.split()[1])
        elif place == TARBALL:
            self.answer(200, tarball(), "application/octet-stream")
        else:
            ANOTHER_REQUEST.set()
            self.answer(200 if place in ANSWERS else 404, json.dumps(ANSWERS.get(place, {})).encode())

    do_POST = do_GET

    def read_body(self) -> bytes:
        if self.headers["Transfer-Encoding"] != "chunked":
            return self.rfile.read(int(self.headers["Content-Length"] or 0))
        chunks = []
        while size := int(self.rfile.readline(), 16):
            chunks.append(self.rfile.read(size + 2)[:-2])
        self.rfile.readline()
        return b"".join(chunks)

    def answer(self, status: int, body: bytes, kind: str = "application/json") -> None:
        self.send_response(status)
        self.send_header("Content-Type", kind)
        self.send_header("Content-Length", str(len(body)))
        self.end_headers()
        self.wfile.write(body)

    def serve_events(self, secret: str) -> None:
        """The second event waits for another request, and echoes the secret in two pieces."""

        def event(text: str) -> str:
            return f"data: {json.dumps({'choices': [{'index': 0, 'delta': {'content': text}}]})}\n\n"

        def send(piece: str) -> None:
            self.wfile.write(f"{len(piece):x}\r\n{piece}\r\n".encode())

        self.send_response(200)
        self.send_header("Content-Type", "text/event-stream")
        self.send_header("Transfer-Encoding", "chunked")
        self.end_headers()
        send(event("first"))
        second = event(f"key: {secret}" if ANOTHER_REQUEST.wait(60) else "the first was held back")
        for piece in [second[:-15], second[-15:], "data: [DONE]\n\n", ""]:
            send(piece)

    def serve_git(self, body: bytes) -> None:
        path, _, query = self.path.partition("?")
        variables = os.environ | {
            "GIT_PROJECT_ROOT": str(FOLDER),
            "GIT_HTTP_EXPORT_ALL": "1",
            "REMOTE_USER": "tester",
            "REQUEST_METHOD": self.command,
            "PATH_INFO": path,
            "QUERY_STRING": query,
            "CONTENT_TYPE": self.headers["Content-Type"] or "",
            "HTTP_CONTENT_ENCODING": self.headers["Content-Encoding"] or "",
        }
        served = subprocess.run(["git", "http-backend"], input=body, env=variables, capture_output=True, check=True)
        head, _, content = served.stdout.partition(b"\r\n\r\n")
        self.answer(200, content, dict(line.split(": ") for line in head.decode().splitlines())["Content-Type"])

    def log_message(self, *_: object) -> None:
        pass


def main() -> None:
    subprocess.run(["git", "init", "-q", "--bare", FOLDER / "team/project.git"], check=True)
    certificate, key = FOLDER / "cert.pem", FOLDER / "key.pem"
    names = ",".join(f"DNS:{host}" for host in CREDENTIALS)
    request = "openssl req -x509 -newkey ec -pkeyopt ec_paramgen_curve:P-256 -nodes -days 2 -subj /CN=stand-in".split()
    request += ["-addext", f"subjectAltName={names}", "-keyout", str(key), "-out", str(certificate)]
    subprocess.run(request, check=True, capture_output=True)
    TLS.load_cert_chain(certificate, key)
    server = ThreadingHTTPServer(("127.0.0.1", 0), Service)
    threading.Thread(target=server.serve_forever, daemon=True).start()
    variables = {"https_proxy": f"http://127.0.0.1:{server.server_port}", "CURL_CA_BUNDLE": str(certificate)}
    sys.exit(subprocess.run(sys.argv[2:], env=os.environ | variables, check=False).returncode)


if __name__ == "__main__":
    main()
