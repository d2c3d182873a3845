"""The page in Chromium, used as a student would use it. The native program says what is right."""

import csv
import functools
import http.server
import json
import shutil
import struct
import tempfile
import threading
import time
import unittest
from pathlib import Path

from PIL import Image

from chromium import PAGE, Chromium, native, wait_until

MODEL = Path("data/models/armillary.glb")
FIGURE = Path("data/models/dancer-low.glb")
SMALL = "builtin:models/cage.glb"  # quick to load and to draw


class QuietHandler(http.server.SimpleHTTPRequestHandler):
    def log_message(self, *_: object, **__: object) -> None:
        pass


class PageTest(unittest.TestCase):
    page: Chromium
    hosted: str  # the page's address on a server; most cases open it from the disk

    @classmethod
    def setUpClass(cls) -> None:
        handler = functools.partial(QuietHandler, directory=str(PAGE.parent))
        server = http.server.ThreadingHTTPServer(("127.0.0.1", 0), handler)
        threading.Thread(target=server.serve_forever, daemon=True).start()
        cls.addClassCleanup(server.server_close)
        cls.hosted = f"http://127.0.0.1:{server.server_port}/{PAGE.name}"
        cls.page = Chromium()
        cls.addClassCleanup(cls.page.close)

    def setUp(self) -> None:
        self.scratch = Path(tempfile.mkdtemp())
        self.addCleanup(shutil.rmtree, self.scratch)
        self.page.call("Browser.setDownloadBehavior", behavior="allow",
                       downloadPath=str(self.scratch))
        self.page.faults.clear()

    def tearDown(self) -> None:
        self.assertEqual(self.page.faults, [])

    def native_picture(self, size: tuple[int, int], *words: str | Path) -> bytes:
        """What the native viewer first shows, or with `render` first what that draws."""
        path = self.scratch / "native.png"
        native(*words, "--size", f"{size[0]}x{size[1]}", "-o", path)
        return bytes(Image.open(path).convert("RGB").tobytes())

    def expect_canvas(self, *words: str | Path) -> None:
        """Hides the interface, and waits for every pixel to be the native program's."""
        self.page.press("u")
        wanted = self.native_picture(self.page.canvas().size, *words)
        self.assertGreater(len(set(wanted)), 50)
        wait_until(lambda: self.page.canvas().tobytes() == wanted, "the native picture")
        self.page.press("u")

    def download(self, name: str) -> Path:
        wait_until((self.scratch / name).exists, name)
        return self.scratch / name

    def frames(self) -> int:
        return int(self.page.value("frameTimes.length"))

    def test_a_model_dropped_on_the_tour_is_drawn_and_saved_as_it_is_natively(self) -> None:
        self.page.open(address=self.hosted)
        self.page.wait("frameTimes.length > 2")
        self.page.drop(FIGURE)
        self.page.wait_for_title(FIGURE.name)
        self.page.press(" ", "Home")
        self.expect_canvas(FIGURE)
        self.page.click("[data-key=F12]")
        saved = Image.open(self.download("fixel-0001.png")).convert("RGB")
        self.assertEqual(saved.tobytes(), self.native_picture(saved.size, FIGURE))

    def test_the_tour_has_the_native_checksum(self) -> None:
        for quality in ("high", "low"):
            command = f"bench --json --size 96x54 --frames 10 --quality {quality}"
            self.page.open(command)
            ours, theirs = json.loads(self.page.log()), json.loads(native(*command.split()))
            self.assertEqual((ours["isa"], ours["checksum"]), ("simd128", theirs["checksum"]))

    def test_the_pointer_and_the_wheel_move_the_camera_that_c_then_gives(self) -> None:
        self.page.open(f"{SMALL} --time 0", size=(1000, 344), ratio=1.5)
        self.page.mouse("Pressed", 300, 150, button="left", buttons=1)
        self.page.mouse("Moved", 380, 170, button="left", buttons=1)
        self.page.mouse("Released", 380, 170, button="left")
        commands: list[list[str]] = []
        for _ in range(2):
            self.page.press("c")
            wait_until(lambda: len(self.page.log().splitlines()) > len(commands), "a command")
            commands.append(self.page.log().splitlines()[-1].split()[1:-2])
            self.assertIn("--eye", commands[-1])
            self.expect_canvas(*commands[-1])
            self.page.mouse("Wheel", 300, 150, deltaX=0, deltaY=-300)
            time.sleep(0.2)  # the wheel is not kept in order with the keys
        self.assertNotEqual(*commands)

    def test_the_canvas_follows_the_window_in_whole_device_pixels(self) -> None:
        self.page.open(f"{SMALL} --view albedo")
        for size, ratio, wanted in [((1100, 344), 1, [1100, 300]), ((1000, 244), 2, [2000, 400]),
                                    ((1000, 644), 2, [1000, 600])]:
            self.page.resize(size, ratio)
            self.page.wait(f"canvas.width === {wanted[0]} && canvas.height === {wanted[1]}")
            self.assertEqual(self.page.value("canvas.clientWidth"), size[0])
        self.expect_canvas(SMALL, "--view", "albedo")

    def test_a_hidden_or_paused_page_sends_the_program_nothing(self) -> None:
        count_steps = """window.steps = 0;
            const post = Worker.prototype.postMessage;
            Worker.prototype.postMessage = function (...all) { steps++; post.apply(this, all); };"""

        def is_idle() -> bool:
            before = self.page.value("steps")
            time.sleep(1)
            return bool(self.page.value("steps") == before)

        self.page.open(f"builtin:models/{FIGURE.name}", script=count_steps)
        other = self.page.call("Target.createTarget", url="about:blank")
        self.page.wait("document.hidden")
        wait_until(is_idle, "a hidden page to rest")
        self.page.call("Target.closeTarget", **other)
        self.page.call("Page.bringToFront")
        self.page.wait(f"frameTimes.length > {self.frames() + 5}")
        self.page.press(" ")
        wait_until(is_idle, "a paused page to rest")
        self.page.drop(MODEL)
        self.page.wait_for_title(MODEL.name)
        self.page.press(" ")
        wait_until(lambda: is_idle() and is_idle(), "a paused page with a dropped file to rest")

    def test_a_bad_file_is_named_as_text_and_the_scene_stays(self) -> None:
        name = "<img src=x onerror=alert(1)> é %s.glb"
        (self.scratch / name).write_bytes(MODEL.read_bytes()[:1000])
        self.page.open(SMALL)
        self.page.drop(self.scratch / name)
        wait_until(lambda: f"fixel: {name}: " in self.page.log(), "the error")
        self.assertEqual(self.page.value("document.images.length"), 0)
        self.page.press("Escape")
        self.expect_canvas(SMALL)

    def test_a_gltf_finds_its_buffer_and_then_maps_that_are_dropped_later(self) -> None:
        glb = MODEL.read_bytes()
        (json_size,) = struct.unpack_from("<I", glb, 12)
        document = json.loads(glb[20:20 + json_size])
        document["buffers"][0]["uri"] = "parts/all%20of%20it.bin"
        folder = self.scratch / "my model"
        gltf, buffer = folder / "rings.gltf", folder / "parts/All of it.BIN"
        buffer.parent.mkdir(parents=True)
        buffer.write_bytes(glb[28 + json_size:])
        gltf.write_text(json.dumps(document))
        as_in_firefox = "delete DataTransferItem.prototype.getAsFileSystemHandle;"
        for way in ("dropped", "dropped as entries", "picked"):
            if way == "dropped as entries":
                self.page.open(SMALL, address=self.hosted, script=as_in_firefox)
            else:
                self.page.open(SMALL)
            if way != "picked":
                self.page.drop(folder)
            else:
                picker = self.page.call("Runtime.evaluate", expression="picker")["result"]
                self.page.call("DOM.setFileInputFiles", files=[str(buffer), str(gltf)],
                               objectId=picker["objectId"])
            self.page.wait_for_title(gltf.name)
            self.page.press(" ", "Home")
            self.assertIn("missing texture", self.page.log())
            self.page.drop(*(MODEL.parent / image["uri"] for image in document["images"]))
            self.expect_canvas(MODEL)

    def test_the_lab_and_the_inspector_open_on_a_dropped_character(self) -> None:
        self.page.open(SMALL)
        self.page.drop(FIGURE)
        self.page.wait_for_title(FIGURE.name)
        self.page.click("#inspector")
        self.page.press("c")
        wait_until(lambda: f"fixel inspect {FIGURE.name}" in self.page.log(), "the inspector")
        (self.scratch / "empty.glb").touch()
        self.page.drop(self.scratch / "empty.glb")
        wait_until(lambda: "fixel: empty.glb: " in self.page.log(), "the error")
        self.page.click("#lab")
        self.page.wait("location.hash.startsWith('#compare')")
        self.page.wait("document.body.dataset.state === 'window'")
        self.page.wait_for_title(FIGURE.name)
        self.assertEqual(self.page.log(), "")

    def test_a_typed_command_offers_its_table_as_a_download(self) -> None:
        self.page.open(SMALL)
        self.page.drop(FIGURE)
        self.page.wait_for_title(FIGURE.name)
        self.page.click("#toggle-console")
        self.page.value("command.select()")
        self.page.call("Input.insertText", text=f"fixel compare '{FIGURE.name}' --csv --size 64x64")
        self.page.click("#prompt button")
        self.page.wait("document.body.dataset.state === 'ended'")
        self.page.click("#log a")
        ours = self.download("fixel.csv").read_text().splitlines()
        theirs = native("compare", FIGURE, "--csv", "--size", "64x64").splitlines()
        self.assertEqual(len(ours), 6)
        for our_row, their_row in zip(csv.DictReader(ours), csv.DictReader(theirs), strict=True):
            for column in ("name", "pixel_error", "vertex_error"):
                self.assertEqual(our_row[column], their_row[column])

    def test_sculpting_is_not_lost_without_a_question(self) -> None:
        asks = "!dispatchEvent(new Event('beforeunload', {cancelable: true}))"
        self.page.open("builtin:examples/terrain.ini --time 0")
        self.assertFalse(self.page.value(asks))
        self.page.press("k")
        self.page.mouse("Pressed", 400, 300, button="left", buttons=1)
        self.page.wait(asks)
        self.page.mouse("Released", 400, 300, button="left")
        self.page.call("Input.dispatchKeyEvent", type="keyDown", key="s", code="KeyS", modifiers=2)
        self.assertIn("include", self.download("terrain-1.ini").read_text())
        self.page.wait(f"!{asks}")

    def test_an_old_browser_is_told_what_it_lacks(self) -> None:
        no_simd = "WebAssembly.compile = () => Promise.reject(new WebAssembly.CompileError());"
        for script in (no_simd, "delete window.WebAssembly;", "delete window.DecompressionStream;"):
            self.page.open(script=script)
            self.assertIn("cannot run Fixel", self.page.value("document.body.innerText"))


if __name__ == "__main__":
    unittest.main()
