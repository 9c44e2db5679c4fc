"""A Messages API on 127.0.0.1, which records what it was sent and what it billed.

with StandIn() as api:
    api.reply = lambda request: TOO_LARGE if len(request.pages) > 2 else GOOD
    command("run", ..., **api.environment)
"""

import base64
import io
import json
import math
import re
import threading
from contextlib import suppress
from datetime import UTC, datetime
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

from PIL import Image

from support.answers import area, census_of, dungeon, level, survey_of
from support.stand_in_replies import BAD_KEY, GOOD, NOT_FOUND, Refusal, stream_events

KEY = "stand-in-key-5f0c1d9e7b"
DUNGEON = "The Halls as Claude Reads Them"
PRICES = {"claude-sonnet-5-6": (2, 10), "claude-opus-5-6": (4, 20), "claude-haiku-5-5": (0.1, 0.5)}


class Request:
    def __init__(self, body):
        self.body = body
        blocks = body["messages"][0]["content"]
        texts = [block["text"] for block in blocks if block["type"] == "text"]
        self.text = "\n".join(texts)
        self.page_texts = {int(found[1]): text for text in texts if (found := re.match(r"\[page (\d+)\]", text))}
        self.pages = tuple(self.page_texts)
        self.images = [base64.b64decode(block["source"]["data"]) for block in blocks if block["type"] == "image"]
        self.reading = "census" if "first_key" in json.dumps(body["output_config"]) else "survey"

    def input_tokens(self, bytes_per_token):
        text = self.body["system"] + self.text + json.dumps(self.body["output_config"]["format"]["schema"])
        sizes = [Image.open(io.BytesIO(image)).size for image in self.images]
        return len(text.encode()) // bytes_per_token + sum(math.ceil(w / 28) * math.ceil(h / 28) for w, h in sizes)


def read_numbered_headings(request):
    areas = [
        area(key, name, page)
        for page, text in request.page_texts.items()
        for key, name in re.findall(r"^(\d+)\. (.+)$", text, re.MULTILINE)
    ]
    survey = survey_of(*([dungeon(DUNGEON, level(*areas))] if areas else []))
    return survey if request.reading == "survey" else census_of(survey)


class StandIn:
    def __init__(self):
        self.answer = read_numbered_headings
        self.reply = lambda request: GOOD  # may block, to hold a request in flight
        self.on_batch_created = lambda: None  # may return a Refusal, though the batch exists
        self.batch_refusal = None
        self.requests = []  # alone or in batches
        self.paths = []  # of every HTTP request
        self.batches = {}
        self.billed_usd = 0.0
        self.in_flight = self.peak_in_flight = 0
        self.lock = threading.Lock()
        self._server = ThreadingHTTPServer(("127.0.0.1", 0), _Handler)
        self._server.api = self
        self.url = f"http://127.0.0.1:{self._server.server_port}"
        self.environment = {"ANTHROPIC_BASE_URL": self.url, "ANTHROPIC_API_KEY": KEY}

    def __enter__(self):
        threading.Thread(target=self._server.serve_forever, args=(0.01,), daemon=True).start()
        return self

    def __exit__(self, *_):
        self._server.shutdown()
        self._server.server_close()

    def reply_in_turn(self, *replies):
        """These first, and good ones after."""
        queue = iter(replies)
        self.reply = lambda request: next(queue, GOOD)

    def billed_message(self, request, reply, price_factor=1):
        text, model, limit = reply.text(self.answer(request)), request.body["model"], request.body["max_tokens"]
        input_tokens = request.input_tokens(1 if reply.is_dearest else 4)
        output_tokens = limit if reply.is_dearest else min(limit, 500 + len(text) // 4)
        with self.lock:
            self.billed_usd += price_factor * (input_tokens * PRICES[model][0] + output_tokens * PRICES[model][1]) / 1e6
        return {
            "id": "msg_1",
            "type": "message",
            "role": "assistant",
            "model": model,
            "content": [{"type": "thinking", "thinking": "{Hm.", "signature": "s"}, {"type": "text", "text": text}],
            "stop_reason": reply.stop_reason,
            "stop_sequence": None,
            "usage": {"input_tokens": input_tokens, "output_tokens": output_tokens},
        }

    def end_batches(self, expire=False):
        for batch in self.batches.values():
            if batch["results"] is None:
                batch["results"] = [
                    {"custom_id": custom_id, "result": {"type": "expired"} if expire else self._result(request)}
                    for custom_id, request in reversed(batch["requests"].items())  # the API promises no order
                ]

    def _result(self, request):
        reply = self.reply(request)
        if isinstance(reply, Refusal):
            return {"type": "errored", "error": reply.body}
        return {"type": "succeeded", "message": self.billed_message(request, reply, price_factor=0.5)}

    def create_batch(self, entries):
        assert all(re.fullmatch(r"[\w-]{1,64}", entry["custom_id"], re.ASCII) for entry in entries)
        requests = {entry["custom_id"]: Request(entry["params"]) for entry in entries}
        self.requests.extend(requests.values())
        batch_id, created_at = f"msgbatch_{len(self.batches)}", datetime.now(UTC).isoformat()
        self.batches[batch_id] = {"requests": requests, "results": None, "created_at": created_at, "archived_at": None}
        return batch_id

    def batch_summary(self, batch_id):
        batch = self.batches[batch_id]
        has_ended = batch["results"] is not None
        states = [entry["result"]["type"] for entry in batch["results"] or []] or ["processing"] * len(
            batch["requests"]
        )
        return {
            "id": batch_id,
            "type": "message_batch",
            "created_at": batch["created_at"],
            "expires_at": batch["created_at"],
            "archived_at": batch["archived_at"],
            "processing_status": "ended" if has_ended else "in_progress",
            "request_counts": {
                state: states.count(state) for state in ("processing", "succeeded", "errored", "canceled", "expired")
            },
            "results_url": f"{self.url}/v1/messages/batches/{batch_id}/results" if has_ended else None,
        }


class _Handler(BaseHTTPRequestHandler):
    def do_POST(self):
        api = self.server.api
        body = json.loads(self.rfile.read(int(self.headers["content-length"])))
        match self._route():
            case []:
                self._message(api, Request(body))
            case ["batches"]:
                if api.batch_refusal:
                    return self._send(api.batch_refusal)
                batch_id = api.create_batch(body["requests"])
                self._send(api.on_batch_created() or api.batch_summary(batch_id))
            case route:
                self._turn_away(route)

    def do_GET(self):
        api = self.server.api
        match self._route():
            case ["batches"]:
                listed = [api.batch_summary(batch_id) for batch_id in reversed(api.batches)]
                self._send({"data": listed, "has_more": False, "first_id": None, "last_id": None})
            case ["batches", batch_id] if batch_id in api.batches:
                self._send(api.batch_summary(batch_id))
            case ["batches", batch_id, "results"] if not api.batches[batch_id]["archived_at"]:
                lines = "".join(f"{json.dumps(entry)}\n" for entry in api.batches[batch_id]["results"])
                self._write(200, "application/binary", lines)
            case route:
                self._turn_away(route)

    def _route(self):
        """The path below /v1/messages; None for a wrong key."""
        self.server.api.paths.append(self.path)
        return self.path.split("?")[0].split("/")[3:] if self._key() == KEY else None

    def _key(self):
        return self.headers.get("x-api-key") or self.headers.get("authorization", "").removeprefix("Bearer ")

    def _turn_away(self, route):
        """Quotes a wrong key, as a careless proxy might."""
        self._send(Refusal(401, BAD_KEY.type, f"Invalid key {self._key()}.") if route is None else NOT_FOUND)

    def _message(self, api, request):
        with api.lock:
            api.requests.append(request)
            api.in_flight += 1
            api.peak_in_flight = max(api.peak_in_flight, api.in_flight)
        try:
            reply = api.reply(request)
        finally:
            with api.lock:
                api.in_flight -= 1
        if isinstance(reply, Refusal):
            return self._send(reply)
        events = stream_events(api.billed_message(request, reply), reply.break_off)
        text = "".join(f"event: {event['type']}\ndata: {json.dumps(event)}\n\n" for event in events)
        self._write(200, "text/event-stream", text, missing_bytes=100 if reply.break_off == "drop" else 0)

    def _send(self, value):
        if isinstance(value, Refusal):
            self._write(value.status, "application/json", json.dumps(value.body), value.headers)
        else:
            self._write(200, "application/json", json.dumps(value))

    def _write(self, status, content_type, text, headers=None, missing_bytes=0):
        data = text.encode()
        fixed = {"content-type": content_type, "content-length": str(len(data) + missing_bytes)}
        with suppress(ConnectionError):  # the client may have been killed
            self.send_response(status)
            for name, value in (fixed | (headers or {})).items():
                self.send_header(name, value)
            self.end_headers()
            self.wfile.write(data)

    def log_message(self, *_):
        pass
