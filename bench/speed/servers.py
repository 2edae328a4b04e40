"""Warm processes that answer one line of JSON with another."""

import json
import re
import subprocess
import time
from pathlib import Path
from typing import Any

from sandbox import Sandbox, encoded
from speed.document import Document, header_of
from speed.measure import Meter, expect


class LineServer:
    """It ends when its input does, which is at the latest when this object goes."""

    def __init__(self, box: Sandbox, *words: str) -> None:
        self._process = subprocess.Popen(
            words, stdin=subprocess.PIPE, stdout=subprocess.PIPE, cwd=box.root, env=box.environment
        )

    def __del__(self) -> None:
        self._process.communicate()

    def ask(self, message: Any, meter: Meter | None = None) -> Any:
        assert self._process.stdin and self._process.stdout
        line = encoded(message) + b"\n"
        start = time.perf_counter()
        self._process.stdin.write(line)
        self._process.stdin.flush()
        answer = self._process.stdout.readline()
        if meter:
            meter.seconds += time.perf_counter() - start
        return json.loads(answer)

    def resident_bytes(self) -> int:
        status = Path(f"/proc/{self._process.pid}/status").read_text()
        return 1024 * int(re.findall(r"VmRSS:\s*(\d+)", status)[0])


class McpServer(LineServer):
    def __init__(self, box: Sandbox) -> None:
        super().__init__(box, box.program, "mcp")
        client = {"name": "bench", "version": "1"}
        hello = {"protocolVersion": "2025-11-25", "capabilities": {}, "clientInfo": client}
        self.ask({"jsonrpc": "2.0", "id": 0, "method": "initialize", "params": hello})

    def call(self, tool: str, arguments: Any, meter: Meter | None = None) -> bytes:
        params = {"name": tool, "arguments": arguments}
        message = {"jsonrpc": "2.0", "id": 1, "method": "tools/call", "params": params}
        result = self.ask(message, meter)["result"]
        text: str = result["content"][0]["text"]
        expect(not result["isError"], f"{tool}: {text}")
        return text.encode()

    def next_request(self, document: Document) -> Any:
        edit = document.next_edit()
        return edit.request(self.call("read", {"path": edit.path, "lines": str(edit.number)}))

    def edit(self, document: Document) -> None:
        """Makes the next edit by its line number, which needs no read."""
        header = header_of(document.path, document.content())
        edit = document.next_edit()
        patch = [{"old_range": [edit.number] * 2, "new_lines": [edit.new[:-1].decode()]}]
        self.call("edit", {"path": header, "patch": patch})
