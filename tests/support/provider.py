"""A server on loopback that says what a test tells it to, as OpenAI, Groq or Anthropic would."""

import json
import re
from dataclasses import dataclass, field
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from threading import Event, Lock, Thread

import pytest

from carre.agent import create_model


@dataclass
class Says:
    """One answer. A plain string stands for `Says(text)`."""

    text: str | None = ""
    finish: str = "stop"
    status: int = 200
    code: str | None = None
    message: str = "no"
    headers: dict = field(default_factory=dict)
    stall: float = 0
    raw: bytes | None = None
    logprobs: list | None = None
    calls: list = field(default_factory=list)
    """Tool calls, as pairs of a name and its arguments."""

    def body(self, request, is_anthropic=False):
        if self.raw is not None:
            return self.raw
        if self.status != 200:
            return json.dumps({"error": {"message": self.message, "code": self.code}}).encode()
        if is_anthropic:
            return self._anthropic_body(request)
        message = {"role": "assistant", "content": self.text}
        for at, (name, arguments) in enumerate(self.calls):
            written = arguments if isinstance(arguments, str) else json.dumps(arguments)
            function = {"name": name, "arguments": written}
            call = {"id": f"c{len(request['messages'])}-{at}", "type": "function"}
            message.setdefault("tool_calls", []).append(call | {"function": function})
        choice = {"index": 0, "message": message, "finish_reason": self.finish}
        reply = {
            "id": "1",
            "object": "chat.completion",
            "created": 0,
            "model": request["model"],
            "choices": [choice | {"logprobs": self.logprobs and {"content": self.logprobs}}],
            "usage": {"prompt_tokens": 100, "completion_tokens": 10, "total_tokens": 110},
        }
        return json.dumps(reply).encode()

    def _anthropic_body(self, request):
        content = [{"type": "text", "text": self.text}] if self.text else []
        for at, (name, arguments) in enumerate(self.calls):
            call_id = f"c{len(request['messages'])}-{at}"
            content.append({"type": "tool_use", "id": call_id, "name": name, "input": arguments})
        reply = {"id": "1", "type": "message", "role": "assistant", "model": request["model"]}
        reply |= {"content": content, "stop_reason": "tool_use" if self.calls else "end_turn"}
        return json.dumps(reply | {"usage": {"input_tokens": 100, "output_tokens": 10}}).encode()


class Provider:
    Says = Says

    def __init__(self):
        self.requests, self.headers, self.paths = [], [], []
        self.verifications, self._written = [], []
        self.supports = self.has_written
        """Judges a sentence for a verifier, or gives the `Says` to answer it with."""
        self.busiest = self._busy = 0
        self._script, self._lock, self._closing = [""], Lock(), Event()
        self._server = ThreadingHTTPServer(("127.0.0.1", 0), self._handler())
        self._server.handle_error = lambda *_: None
        self.url = f"http://127.0.0.1:{self._server.server_port}/v1"
        Thread(target=self._server.serve_forever, args=[0.01], daemon=True).start()

    def says(self, *script):
        """Answer with each item in turn, and the last from then on. A function gets the prompt."""
        self._script = list(script)

    def has_written(self, sentence):
        """Tell the writer's sentences from planted ones."""
        return any(sentence in text for text in self._written)

    def _verify(self, request, numbered):
        self.verifications.append(request)
        judged = {int(number): self.supports(text) for number, text in numbered}
        if other := next((each for each in judged.values() if isinstance(each, Says)), None):
            return other
        found = {"verdicts": [{"sentence": n, "supported": each} for n, each in judged.items()]}
        return (
            Says(calls=[("Verdicts", found)]) if request.get("tools") else Says(json.dumps(found))
        )

    def model(self, client="openai", **options):
        return create_model(f"{client}:mock", base_url=self.url, **options)

    @property
    def options(self):
        return ["--model", "openai:mock", "--base-url", self.url]

    @property
    def prompts(self):
        return [self._prompt(request) for request in self.requests]

    def close(self):
        self._closing.set()
        self._server.shutdown()
        self._server.server_close()

    def _prompt(self, request):
        return "\n".join(str(message["content"]) for message in request["messages"])

    def _answer(self, handler):
        self.paths.append(handler.path)
        is_anthropic = handler.path.endswith("/messages")
        if not is_anthropic and not handler.path.endswith("/chat/completions"):
            return Says(), b"{}"
        request = json.loads(handler.rfile.read(int(handler.headers["Content-Length"])))
        if listed := self._prompt(request).partition("\nSentences:\n")[2]:
            answer = self._verify(request, re.findall(r"(?m)^(\d+)\. (.*)", listed))
            return answer, answer.body(request, is_anthropic)
        with self._lock:
            self.requests.append(request)
            self.headers.append(dict(handler.headers))
            answer = self._script.pop(0) if len(self._script) > 1 else self._script[0]
            answer = answer(self._prompt(request)) if callable(answer) else answer
            self._busy += 1
            self.busiest = max(self.busiest, self._busy)
        answer = Says(answer) if isinstance(answer, str) else answer
        self._written.append(answer.text or "")
        self._closing.wait(answer.stall)
        with self._lock:
            self._busy -= 1
        return answer, answer.body(request, is_anthropic)

    def _handler(self):
        answer_to = self._answer

        class Handler(BaseHTTPRequestHandler):
            def do_POST(self):
                answer, body = answer_to(self)
                self.send_response(answer.status)
                sized = {"Content-Type": "application/json", "Content-Length": len(body)}
                for name, value in (sized | answer.headers).items():
                    self.send_header(name, str(value))
                self.end_headers()
                self.wfile.write(body)

            def do_GET(self):
                self.do_POST()

            def log_message(self, *_):
                pass

        return Handler


@pytest.fixture
def provider():
    server = Provider()
    yield server
    server.close()
