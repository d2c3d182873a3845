"""Fixel's page in a headless Chromium, driven through the DevTools protocol on a pair of pipes."""

import base64
import io
import json
import os
import select
import shutil
import subprocess
import tempfile
import time
from pathlib import Path
from typing import Any, Callable
from urllib.parse import quote

from PIL import Image

PATIENCE = 60  # seconds; only a failure waits so long
PAGE = Path(os.environ.get("PAGE", "build/web/index.html")).resolve()
FIXEL = Path(os.environ.get("FIXEL", "build/fixel")).resolve()
FLAGS = [
    "--headless", "--remote-debugging-pipe", "--disable-gpu", "--no-first-run", "--disable-quic",
    "--disable-background-networking", "--disable-component-update", "--disable-sync",
    "--disable-dev-shm-usage", "--no-proxy-server",
    "--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1",
]
COUNT_FRAMES = """
    window.frameTimes = [];
    addEventListener('frame', () => frameTimes.push(performance.now()), true);
"""


def native(*words: str | Path) -> str:
    """What the native program prints."""
    return subprocess.run([FIXEL, *words], check=True, stdout=subprocess.PIPE, text=True).stdout


def wait_until(is_done: Callable[[], object], what: str) -> None:
    deadline = time.monotonic() + PATIENCE
    while not is_done():
        if time.monotonic() > deadline:
            raise TimeoutError(f"gave up waiting for {what}")
        time.sleep(0.05)


class Chromium:
    """A browser with a new profile, and one tab at a time."""

    def __init__(self) -> None:
        names = [os.environ.get("CHROMIUM", "chromium"), "chromium-browser", "google-chrome"]
        program = next(path for path in map(shutil.which, names) if path)
        self.profile = tempfile.mkdtemp()
        flags = FLAGS + [f"--user-data-dir={self.profile}"]
        if os.geteuid() == 0:  # it will not start as root otherwise
            flags.append("--no-sandbox")
        self.process = subprocess.Popen(
            ["sh", "-c", 'exec "$@" 3<&0 4>&1 >/dev/null 2>&1', "sh", program, *flags],
            stdin=subprocess.PIPE, stdout=subprocess.PIPE, bufsize=0)
        self.unread = b""
        self.last_id = 0
        self.tab = self.session = ""
        self.faults: list[Any] = []  # exceptions, and what the page's own policy refused

    def close(self) -> None:
        self.session = ""
        self.call("Browser.close")
        self.process.communicate(timeout=PATIENCE)
        shutil.rmtree(self.profile, ignore_errors=True)

    def receive(self) -> Any:
        assert self.process.stdout
        while b"\0" not in self.unread:
            is_ready = select.select([self.process.stdout], [], [], PATIENCE)[0]
            more = self.process.stdout.read(1 << 20) if is_ready else b""
            if not more:
                raise ConnectionError("Chromium does not answer")
            self.unread += more
        message, self.unread = self.unread.split(b"\0", 1)
        return json.loads(message)

    def call(self, method: str, **params: object) -> Any:
        assert self.process.stdin
        self.last_id += 1
        request = {"id": self.last_id, "method": method, "params": params}
        if self.session and not method.startswith(("Browser.", "Target.")):
            request["sessionId"] = self.session
        self.process.stdin.write(json.dumps(request).encode() + b"\0")
        while (message := self.receive()).get("id") != self.last_id:
            details = message.get("params", {})
            if "exceptionDetails" in details or details.get("entry", {}).get("level") == "error":
                self.faults.append(details)
        if "error" in message:
            raise RuntimeError(f"{method}: {message['error']}")
        return message["result"]

    def open(self, command: str = "", *, address: str = PAGE.as_uri(), script: str = "",
             size: tuple[int, int] = (1000, 444), ratio: float = 1) -> None:
        """Opens the page in a new tab, after running `script` there."""
        old_tab = self.tab
        self.tab = self.call("Target.createTarget", url="about:blank")["targetId"]
        if old_tab:
            self.call("Target.closeTarget", targetId=old_tab)
        self.session = self.call("Target.attachToTarget", targetId=self.tab,
                                 flatten=True)["sessionId"]
        for domain in ("Page", "Runtime", "Log"):
            self.call(f"{domain}.enable")
        self.resize(size, ratio)
        self.call("Page.addScriptToEvaluateOnNewDocument", source=COUNT_FRAMES + script)
        self.call("Page.navigate", url=f"{address}#{quote(command)}")
        self.wait("window.frameTimes && document.body?.dataset.state?.match(/window|ended|unsup/)")

    def resize(self, size: tuple[int, int], ratio: float = 1) -> None:
        self.call("Emulation.setDeviceMetricsOverride", width=size[0], height=size[1],
                  deviceScaleFactor=ratio, mobile=False)

    def value(self, expression: str) -> Any:
        answer = self.call("Runtime.evaluate", expression=expression, returnByValue=True)
        if "exceptionDetails" in answer:
            raise RuntimeError(f"{expression}: {answer['result']}")
        return answer["result"].get("value")

    def wait(self, condition: str) -> None:
        wait_until(lambda: self.value(f"Boolean({condition})"), condition)

    def wait_for_title(self, name: str) -> None:
        self.wait(f"document.title === {json.dumps(name + ' - Fixel')}")

    def log(self) -> str:
        return str(self.value("[...log.querySelectorAll('span')].map(s => s.textContent).join('')"))

    def canvas(self) -> Image.Image:
        png = base64.b64decode(self.value("canvas.toDataURL()").split(",")[1])
        return Image.open(io.BytesIO(png)).convert("RGB")

    def drop(self, *paths: Path) -> None:
        data = {"items": [], "files": [str(p.resolve()) for p in paths], "dragOperationsMask": 1}
        for phase in ("dragEnter", "dragOver", "drop"):
            self.call("Input.dispatchDragEvent", type=phase, x=200, y=200, data=data)

    def press(self, *keys: str) -> None:
        for key in keys:
            for phase in ("keyDown", "keyUp"):
                self.call("Input.dispatchKeyEvent", type=phase, key=key, code=key)

    def mouse(self, phase: str, x: float, y: float, **more: object) -> None:
        self.call("Input.dispatchMouseEvent", type=f"mouse{phase}", x=x, y=y, **more)

    def click(self, selector: str) -> None:
        box = self.value(f"document.querySelector({json.dumps(selector)})"
                         ".getBoundingClientRect().toJSON()")
        for phase in ("Pressed", "Released"):
            self.mouse(phase, box["x"] + 5, box["y"] + 5, button="left", clickCount=1)
