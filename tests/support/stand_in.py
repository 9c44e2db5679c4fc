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
from dataclasses import replace
from datetime import UTC, datetime, timedelta
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

from PIL import Image

from support.answers import area, census_of, dungeon, level, survey_of
from support.stand_in_replies import BAD_KEY, GATEWAY_TIMEOUT, GOOD, NOT_FOUND, Refusal, stream_events

KEY = "stand-in-key-5f0c1d9e7b"
OTHER_KEY = "stand-in-key-of-another-workspace"
WORKSPACES = {KEY: "wrkspc_home", OTHER_KEY: "wrkspc_other"}
DUNGEON = "The Halls as Claude Reads Them"
PRICES = {"claude-sonnet-5-6": (2, 10), "claude-opus-5-6": (4, 20), "claude-haiku-5-5": (0.1, 0.5)}


class Request:
    def __init__(self, body, received_at):
        self.body = body
        self.received_at = received_at
        self.billed_usd = 0.0
        self.is_answered = False  # whether a whole, right answer was sent or is kept in a batch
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
        self.on_get = lambda route: None  # may return a Refusal, or a page of text, to send instead
        self.listing_delay = timedelta()  # before a new batch shows in the list
        self.results_sent = None  # the lines of a batch's results after which the download ends
        self.inference_geo = "global"
        self.names_workspace = True
        self.now = lambda: datetime.now(UTC)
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
        thinking_tokens = reply.thinking_tokens // (5 if request.body["output_config"]["effort"] == "low" else 1)
        stop_reason = reply.stop_reason
        if thinking_tokens + len(text) // 4 > limit:
            thinking_tokens = min(thinking_tokens, limit)
            text, stop_reason = text[: 4 * (limit - thinking_tokens)], "max_tokens"
        output_tokens = limit if reply.is_dearest else thinking_tokens + len(text) // 4
        if reply.break_off == "early":
            output_tokens = 0
        price_factor *= 1.1 if self.inference_geo == "us" else 1
        request.billed_usd = price_factor * (input_tokens * PRICES[model][0] + output_tokens * PRICES[model][1]) / 1e6
        is_whole = stop_reason == "end_turn" and reply.status == 200 and not reply.break_off
        request.is_answered = is_whole and reply.text is json.dumps
        with self.lock:
            self.billed_usd += request.billed_usd
        return {
            "id": "msg_1",
            "type": "message",
            "role": "assistant",
            "model": model,
            "content": [{"type": "thinking", "thinking": "{Hm.", "signature": "s"}, {"type": "text", "text": text}],
            "stop_reason": stop_reason,
            "stop_sequence": None,
            "usage": {
                "input_tokens": input_tokens,
                "output_tokens": output_tokens,
                "output_tokens_details": {"thinking_tokens": thinking_tokens},
                "inference_geo": self.inference_geo,
            },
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

    def create_batch(self, entries, workspace):
        assert all(re.fullmatch(r"[\w-]{1,64}", entry["custom_id"], re.ASCII) for entry in entries)
        requests = {entry["custom_id"]: Request(entry["params"], self.now()) for entry in entries}
        self.requests.extend(requests.values())
        batch_id = f"msgbatch_{len(self.batches)}"
        self.batches[batch_id] = {
            "requests": requests,
            "results": None,
            "created_at": self.now().isoformat(),
            "archived_at": None,
            "workspace": workspace,  # None once it is deleted
        }
        return batch_id

    def listed_batches(self, workspace):
        return [
            self.batch_summary(batch_id)
            for batch_id, batch in reversed(self.batches.items())
            if batch["workspace"] == workspace
            and datetime.fromisoformat(batch["created_at"]) + self.listing_delay <= self.now()
        ]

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
                self._message(api, Request(body, api.now()))
            case ["batches"]:
                if api.batch_refusal:
                    return self._send(api.batch_refusal)
                batch_id = api.create_batch(body["requests"], WORKSPACES[self._key()])
                self._send(api.on_batch_created() or api.batch_summary(batch_id))
            case route:
                self._turn_away(route)

    def do_GET(self):
        api = self.server.api
        route, workspace = self._route(), WORKSPACES.get(self._key())
        if route and (instead := api.on_get(route)):
            return self._send(instead)
        own = {batch_id: batch for batch_id, batch in api.batches.items() if batch["workspace"] == workspace}
        match route:
            case ["batches"]:
                listed = api.listed_batches(workspace)
                self._send({"data": listed, "has_more": False, "first_id": None, "last_id": None})
            case ["batches", batch_id] if batch_id in own:
                self._send(api.batch_summary(batch_id))
            case ["batches", batch_id, "results"] if batch_id in own and not own[batch_id]["archived_at"]:
                lines = "".join(f"{json.dumps(entry)}\n" for entry in own[batch_id]["results"][: api.results_sent])
                self._write(200, "application/binary", lines)
            case route:
                self._turn_away(route)

    def _route(self):
        """The path below /v1/messages; None for a wrong key."""
        self.server.api.paths.append(self.path)
        return self.path.split("?")[0].split("/")[3:] if self._key() in WORKSPACES else None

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
        if isinstance(reply, Refusal | str):
            return self._send(reply)
        message = api.billed_message(request, reply)
        if reply.status != 200:
            return self._send(replace(GATEWAY_TIMEOUT, status=reply.status))
        events = stream_events(message, reply.break_off)
        text = "".join(f"event: {event['type']}\ndata: {json.dumps(event)}\n\n" for event in events)
        self._write(200, "text/event-stream", text, missing_bytes=100 if reply.break_off == "drop" else 0)

    def _send(self, value):
        if isinstance(value, Refusal):
            self._write(value.status, "application/json", json.dumps(value.body), value.headers)
        elif isinstance(value, str):
            self._write(200, "text/html", value)
        else:
            self._write(200, "application/json", json.dumps(value))

    def _write(self, status, content_type, text, headers=None, missing_bytes=0):
        data = text.encode()
        fixed = {"content-type": content_type, "content-length": str(len(data) + missing_bytes)}
        is_from_a_proxy = status in (502, 504) or content_type == "text/html"
        if self.server.api.names_workspace and self._key() in WORKSPACES and not is_from_a_proxy:
            fixed["anthropic-workspace-id"] = WORKSPACES[self._key()]
        with suppress(ConnectionError):  # the client may have been killed
            self.send_response(status)
            for name, value in (fixed | (headers or {})).items():
                self.send_header(name, value)
            self.end_headers()
            self.wfile.write(data)

    def log_message(self, *_):
        pass
