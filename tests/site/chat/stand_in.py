"""Discord, Slack and Telegram on loopback, answering as their documentation says they do."""

import json
import re
from dataclasses import dataclass
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from threading import Thread
from urllib.parse import parse_qs, urlsplit

DISCORD_SECRET = "1234567890/" + "made-up_" * 7 + "discord-hook"
SLACK_SECRET = "T0MADEUP/B0MADEUP/" + "madeup" * 3 + "slack0"
TELEGRAM_SECRET = "987654321:" + "made-up" * 4 + "botcode"
CHAT = "-100200300"
ADDRESSES = {
    "discord": {"address": f"https://discord.com/api/webhooks/{DISCORD_SECRET}"},
    "slack": {"address": f"https://hooks.slack.com/services/{SLACK_SECRET}"},
    "telegram": {"address": TELEGRAM_SECRET, "chat": CHAT},
}


@dataclass(frozen=True)
class Shown:
    service: str
    text: str
    # Whom the service would have notified.
    pings: list[str]
    chat: str = ""


def _discord(path, query, body):
    if not re.fullmatch(rf"/api(/v\d+)?/webhooks/{DISCORD_SECRET}", path):
        return 404, {"message": "Unknown Webhook", "code": 10015}, None
    text = body.get("content", "")
    if not 0 < len(text) <= 2000:
        return 400, {"message": "Invalid Form Body", "code": 50035}, None
    is_parsed = body.get("allowed_mentions", {"parse": ["users"]}).get("parse")
    pings = re.findall(r"@everyone|@here|<@[!&]?\d+>", text) if is_parsed else []
    shown = Shown("discord", text, pings, *query.get("thread_id", []))
    return (200, {"id": "1"}, shown) if query.get("wait") == ["true"] else (204, "", shown)


def _slack(path, query, body):
    if path != f"/services/{SLACK_SECRET}":
        return 404, "no_service", None
    if not (text := body.get("text")):
        return 400, "no_text", None
    return 200, "ok", Shown("slack", text, re.findall(r"<[!@][^>]*>", text))


def _telegram(path, query, body):
    def error(code, description):
        return code, {"ok": False, "error_code": code, "description": description}, None

    if path != f"/bot{TELEGRAM_SECRET}/sendMessage":
        return error(401, "Unauthorized")
    if not str(body["chat_id"]).startswith(CHAT):
        return error(400, "Bad Request: chat not found")
    if len(text := body["text"]) > 4096:
        return error(400, "Bad Request: message is too long")
    shown = Shown("telegram", text, re.findall(r"@\w{4,}", text), str(body["chat_id"]))
    return 200, {"ok": True, "result": {"message_id": 1}}, shown


class _Handler(BaseHTTPRequestHandler):
    def do_POST(self):
        server, url = self.server, urlsplit(self.path)
        body = json.loads(self.rfile.read(int(self.headers["Content-Length"])))
        server.paths.append(url.path)
        headers = server.headers
        if server.answers:
            status, answer, headers = server.answers.pop(0)
            if status is None:
                return
        else:
            service = {"/api": _discord, "/ser": _slack, "/bot": _telegram}[url.path[:4]]
            status, answer, shown = service(url.path, parse_qs(url.query), body)
            server.shown += filter(None, [shown])
        content = (answer if isinstance(answer, str) else json.dumps(answer)).encode()
        self.send_response(status)
        for name, value in {**headers, "Content-Length": len(content)}.items():
            self.send_header(name, str(value))
        self.end_headers()
        self.wfile.write(content)

    def log_message(self, *_):
        pass


class StandIn(ThreadingHTTPServer):
    def __init__(self):
        super().__init__(("127.0.0.1", 0), _Handler)
        self.origin = f"http://127.0.0.1:{self.server_port}"
        self.paths, self.shown, self.answers = [], [], []
        # These go with each ordinary answer.
        self.headers = {}
        Thread(target=self.serve_forever, args=(0.01,), daemon=True).start()

    def __exit__(self, *error):
        self.shutdown()
        super().__exit__(*error)

    def answer_next(self, status, body="", headers=None, times=1):
        """With no status, it hangs up."""
        self.answers += [(status, body, headers or {})] * times

    @property
    def texts(self):
        return [each.text for each in self.shown]
