"""What a cell prints and displays, kept as notebook outputs and cut to size."""

import base64
import io
import json
from collections import Counter
from typing import Any

from jupyter_client.session import Session

from autograder.model.limits import Limits

CUT = "\n... output cut ...\n"


class Outputs:
    def __init__(self, limits: Limits) -> None:
        self.limits = limits
        self.rich_size = 0
        # The Output widgets that are catching what is shown. Nothing in one fails its cell.
        self.catching: set[str] = set()
        self.take()

    def take(self) -> list[dict[str, Any]]:
        """The outputs so far. The next cell starts afresh."""
        taken: list[dict[str, Any]] = getattr(self, "items", [])
        self.items: list[dict[str, Any]] = []
        # Each stream has its own allowance, so that a flood of prints cannot hide a failure.
        self.characters, self.lines, self.full = Counter[str](), Counter[str](), set[str]()
        return taken

    def write(self, stream: str, text: str) -> None:
        """`stream` is stdout, stderr or warning."""
        stream = "warning" if self.catching and stream == "stderr" else stream
        if stream in self.full or not text:
            return
        room = self.limits.output_characters - self.characters[stream]
        lines = text[:room].splitlines(keepends=True)
        kept = "".join(lines[: self.limits.output_lines - self.lines[stream]])
        self.characters[stream] += len(kept)
        self.lines[stream] += kept.count("\n")
        if len(kept) < len(text):
            self.full.add(stream)
            kept += CUT
        if self.items and self.items[-1].get("name") == stream:
            self.items[-1]["text"] += kept
        else:
            self.items.append({"output_type": "stream", "name": stream, "text": kept})

    def display(self, kind: str, data: dict[str, Any]) -> None:
        text = str(data.get("text/plain", ""))[: self.limits.output_characters]
        forms = {
            mime: base64.b64encode(form).decode() if isinstance(form, bytes) else form
            for mime, form in data.items()
            if isinstance(form, str | bytes)
        }
        # Only the name of a form such as Plotly's is kept, so that feedback can say what was here.
        forms |= {mime: "" for mime in data if str(mime).endswith("+json")}
        forms["text/plain"] = text
        size = len(json.dumps(forms))
        if self.rich_size + size > self.limits.rich_output or len(self.items) > 1000:
            if kind != "execute_result":
                return self.write("stdout", CUT)
            forms, size = {"text/plain": text[:1000]}, 0
        self.rich_size += size
        self.items.append({"output_type": kind, "data": forms})

    def fail(self, error: dict[str, Any]) -> None:
        if self.catching:
            self.write("warning", f"{error['ename']}: {error['evalue']}\n")
        else:
            self.items.append(error)

    def clear(self) -> None:
        self.items = [item for item in self.items if item["output_type"] == "error"]


class Recorder(Session):
    """Takes the kernel's messages in place of a front end."""

    def __init__(self, outputs: Outputs) -> None:
        super().__init__()
        self.outputs = outputs

    def send(  # type: ignore[override]
        self, stream: Any, kind: Any, content: Any = None, *args: Any, **kwargs: Any
    ) -> Any:
        message = self.msg(kind, content) if isinstance(kind, str) else kind
        match message["msg_type"], message["content"]:
            case "execute_result", {"data": data}:
                self.outputs.display("execute_result", data)
            case "display_data" | "update_display_data", {"data": data}:
                self.outputs.display("display_data", data)
            case "stream", {"name": "stdout" | "stderr" as name, "text": text}:
                self.outputs.write(name, text)
            case "clear_output", _ if not self.outputs.catching:
                self.outputs.clear()
            case "comm_msg", {"comm_id": widget, "data": {"state": {"msg_id": request}}}:
                (self.outputs.catching.add if request else self.outputs.catching.discard)(widget)
        return message


class Stream(io.TextIOBase):
    """Stands in for sys.stdout or sys.stderr."""

    encoding = "utf-8"

    def __init__(self, outputs: Outputs, name: str) -> None:
        self.outputs, self.name = outputs, name

    def write(self, text: str) -> int:
        if not isinstance(text, str):
            raise TypeError(f"write() argument must be str, not {type(text).__name__}")
        self.outputs.write(self.name, text)
        return len(text)

    def writable(self) -> bool:
        return True

    def fileno(self) -> int:
        """What is written below Python goes to the null device, as file descriptor 1 does."""
        return 1

    def close(self) -> None:
        """Later cells still need it."""
