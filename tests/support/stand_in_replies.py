"""The replies of the Messages API, good and bad. A `Reply` is a message; a `Refusal` is an HTTP error."""

import json
from collections.abc import Callable
from dataclasses import dataclass, field


@dataclass(frozen=True)
class Reply:
    text: Callable[[dict], str] = json.dumps  # from the right answer
    stop_reason: str = "end_turn"
    break_off: str | None = None  # "error", "end" or "drop", half way through the text; "early", an error before any
    is_dearest: bool = False  # billed a token for each byte sent, and every token that it was allowed
    thinking_tokens: int = 500  # a fifth as many at low effort; the reply is cut off if they leave no room
    status: int = 200  # any other is a gateway's, which gave up while the API did the work and billed it


@dataclass(frozen=True)
class Refusal:
    status: int
    type: str
    message: str
    headers: dict = field(default_factory=dict)
    code: str | None = None

    @property
    def body(self):
        details = {"details": {"error_code": self.code}} if self.code else {}
        return {"type": "error", "error": {"type": self.type, "message": self.message, **details}}


def rate_limit(seconds):
    return Refusal(429, "rate_limit_error", "Too many requests.", {"retry-after": str(seconds)})


GOOD = Reply()
DEAREST = Reply(is_dearest=True)
MAX_TOKENS = Reply(lambda answer: json.dumps(answer)[:20], "max_tokens", is_dearest=True)
CONTEXT_EXCEEDED = Reply(lambda answer: "", "model_context_window_exceeded")
MODEL_REFUSAL = Reply(lambda answer: "", "refusal")
SCHEMA_NOT_ENFORCED = Reply(stop_reason="schema_enforcement_failed")
LONG_THOUGHT = Reply(thinking_tokens=20_000)
LONGER_THOUGHT = Reply(thinking_tokens=100_000)
ENDLESS_THOUGHT = Reply(thinking_tokens=10**6)
ERROR_EVENT = Reply(break_off="error")
EARLY_ERROR_EVENT = Reply(break_off="early")
GATEWAY_GIVES_UP = Reply(is_dearest=True, status=504)
STREAM_ENDS = Reply(break_off="end")
CONNECTION_DROPS = Reply(break_off="drop")
INVALID_JSON = Reply(lambda answer: json.dumps(answer)[:-1])
WRONG_SCHEMA = Reply(lambda answer: json.dumps(answer | {"dungeons": "none"}))
ENUM_DRIFT = Reply(lambda answer: json.dumps(answer).replace('"room"', '"Room"'))

TOO_LARGE = Refusal(413, "request_too_large", "Request exceeds the maximum size.")
PROMPT_TOO_LONG = Refusal(400, "invalid_request_error", "prompt is too long: 1200000 tokens > 1000000 maximum")
REFUSED_IMAGE = Refusal(400, "invalid_request_error", "Could not process image.")
SERVER_ERROR = Refusal(500, "api_error", "Internal server error.")
GATEWAY_TIMEOUT = Refusal(504, "timeout_error", "Gateway timeout.")
OVERLOADED = Refusal(529, "overloaded_error", "Overloaded.")
SPEND_LIMIT = Refusal(429, "rate_limit_error", "Usage limits reached.", code="enforced_spend_limit_reached")
NOT_FOUND = Refusal(404, "not_found_error", "Not found.")
BAD_KEY = Refusal(401, "authentication_error", "Invalid key.")
NO_CREDIT = Refusal(400, "invalid_request_error", "Your credit balance is too low to access the Anthropic API.")
OWN_LIMIT = Refusal(400, "invalid_request_error", "You have reached your specified API usage limits.")
WORKSPACE_LIMIT = Refusal(400, "invalid_request_error", "You have reached your specified workspace API usage limits.")
ORGANIZATION_DISABLED = Refusal(400, "invalid_request_error", "This organization has been disabled.")
# The API promises the codes of these, and not their words.
ON_HOLD = Refusal(400, "invalid_request_error", "Not now.", code="organization_on_hold")
GEO_REQUIRED = Refusal(400, "invalid_request_error", "Say where.", code="inference_geo_required")
ENCRYPTION_KEY_DISABLED = Refusal(400, "invalid_request_error", "Locked.", code="cmek_key_disabled")
UNHEARD_OF = Refusal(400, "invalid_request_error", "The moon is in the wrong quarter.", code="moon_phase")
PROXY_WANTS_LOGIN = Refusal(407, "proxy", "Sign in first.")
CAPTIVE_PORTAL = "<html>Welcome to the inn's network</html>"  # sent with status 200


def stream_events(message, break_off):
    thinking, text = message["content"]
    half = len(text["text"]) // 2
    opening = {"content": [], "stop_reason": None, "usage": message["usage"] | {"output_tokens": 1}}
    opening["usage"].pop("output_tokens_details")

    def delta(index, kind, **fields):
        return {"type": "content_block_delta", "index": index, "delta": {"type": kind, **fields}}

    yield {"type": "message_start", "message": message | opening}
    if break_off == "early":
        yield OVERLOADED.body
        return
    yield {"type": "content_block_start", "index": 0, "content_block": thinking | {"thinking": ""}}
    yield delta(0, "thinking_delta", thinking=thinking["thinking"])
    yield {"type": "content_block_stop", "index": 0}
    yield {"type": "ping"}
    yield {"type": "content_block_start", "index": 1, "content_block": text | {"text": ""}}
    yield delta(1, "text_delta", text=text["text"][:half])
    if break_off == "error":
        yield OVERLOADED.body
        return
    # The whole answer is sent, so only the missing stop reason shows that the stream broke.
    yield delta(1, "text_delta", text=text["text"][half:])
    if break_off:
        return
    yield {"type": "content_block_stop", "index": 1}
    yield {
        "type": "message_delta",
        "delta": {"stop_reason": message["stop_reason"], "stop_sequence": None},
        "usage": {name: message["usage"][name] for name in ("output_tokens", "output_tokens_details")},
    }
    yield {"type": "message_stop"}
