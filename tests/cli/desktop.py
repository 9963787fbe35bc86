"""A private X server: its screen, its mouse and keys, and a file manager's half of a drop."""

import ctypes
import os
import struct
import subprocess
import tempfile
import time
from pathlib import Path

WIDTH, HEIGHT = 400, 300
PATIENCE = 60


def wait_for(observe, is_right=bool):
    """Returns the first observation that is right."""
    deadline = time.monotonic() + PATIENCE
    while not is_right(seen := observe()):
        if time.monotonic() > deadline:
            raise AssertionError(f"gave up waiting, with {seen!r:.300}")
        time.sleep(0.02)
    return seen


class Desktop:
    def __init__(self):
        self.folder = tempfile.TemporaryDirectory()
        self.server = subprocess.Popen(
            ["Xvfb", "-displayfd", "1", "-screen", "0", f"{WIDTH}x{HEIGHT}x24", "-nolisten", "tcp",
             "-nocursor", "-noreset", "-fbdir", self.folder.name],
            stdout=subprocess.PIPE, text=True)
        self.display = f":{int(self.server.stdout.readline())}"
        # Nothing here may reach the desktop of whoever runs the tests.
        nowhere = f"unix:path={self.folder.name}/no-bus"
        self.environment = {
            **{k: v for k, v in os.environ.items() if not k.startswith(("WAYLAND_", "SDL_"))},
            "DISPLAY": self.display, "XDG_RUNTIME_DIR": self.folder.name, "LC_ALL": "C.UTF-8",
            "DBUS_SESSION_BUS_ADDRESS": nowhere, "DBUS_SYSTEM_BUS_ADDRESS": nowhere}
        # ThreadSanitizer can't see how the driver's threads synchronise, so it leaves them out.
        self.environment["TSAN_OPTIONS"] = (os.environ.get("TSAN_OPTIONS", "")
                                            + ":ignore_noninstrumented_modules=1")

    def close(self):
        self.server.terminate()
        self.server.communicate()
        self.folder.cleanup()

    def xdotool(self, command):
        return subprocess.run(["xdotool", *command.split()], env=self.environment, check=False,
                              stdout=subprocess.PIPE, encoding="utf-8", errors="replace",
                              timeout=PATIENCE).stdout.strip()

    def pixels(self):
        """The screen as RGB bytes, top row first."""
        dump = Path(self.folder.name, "Xvfb_screen0").read_bytes()
        bgrx = dump[-4 * WIDTH * HEIGHT:]
        rgb = bytearray(3 * WIDTH * HEIGHT)
        rgb[0::3], rgb[1::3], rgb[2::3] = bgrx[2::4], bgrx[1::4], bgrx[0::4]
        return bytes(rgb)

    def color_at(self, x, y):
        start = 3 * (y * WIDTH + x)
        return tuple(self.pixels()[start:start + 3])

    def box_of(self, color):
        """Left, top, right and bottom of the pixels of this colour; None if there are none."""
        pixels = self.pixels()
        matches = -1
        for channel, value in enumerate(color):
            table = bytes(byte == value for byte in range(256))
            matches &= int.from_bytes(pixels[channel::3].translate(table), "big")
        mask = matches.to_bytes(WIDTH * HEIGHT, "big")
        rows = {y: row for y in range(HEIGHT) if 1 in (row := mask[y * WIDTH:(y + 1) * WIDTH])}
        if not rows:
            return None
        return (min(row.find(1) for row in rows.values()), min(rows),
                max(row.rfind(1) for row in rows.values()) + 1, max(rows) + 1)

    def drop(self, window, path):
        source = DragSource(self.display)
        try:
            source.drop(int(window), Path(path).absolute().as_uri().encode() + b"\r\n")
        finally:
            source.call("XCloseDisplay")


class DragSource:
    """Speaks the XDND protocol, which xdotool doesn't. Event layouts are those of Xlib.h."""

    SELECTION_REQUEST, SELECTION_NOTIFY, CLIENT_MESSAGE = 30, 31, 33
    HEADER = "iLiP"  # type, serial, send_event, display

    def __init__(self, display):
        self.xlib = ctypes.CDLL("libX11.so.6")
        self.xlib.XOpenDisplay.restype = ctypes.c_void_p
        self.display = ctypes.c_void_p(self.xlib.XOpenDisplay(display.encode()))
        root = self.call("XDefaultRootWindow")
        self.window = self.call("XCreateSimpleWindow", root, 0, 0, 1, 1, 0, 0, 0)

    def call(self, name, *arguments):
        widened = (ctypes.c_long(a) if isinstance(a, int) else a for a in arguments)
        return getattr(self.xlib, name)(self.display, *widened)

    def atom(self, name):
        return self.call("XInternAtom", name.encode(), 0)

    def send(self, window, kind, layout, *fields):
        event = struct.pack(self.HEADER + layout, kind, 0, 1, 0, *fields)
        self.call("XSendEvent", window, 0, 0, event.ljust(192, b"\0"))
        self.call("XSync", 0)

    def tell(self, window, message, *data):
        self.send(window, self.CLIENT_MESSAGE, "LLi5l", window, self.atom(message), 32,
                  self.window, *data)

    def receive(self, kind, layout):
        event = ctypes.create_string_buffer(192)
        wait_for(lambda: self.call("XCheckTypedEvent", kind, event))
        return struct.unpack_from(self.HEADER + layout, event)[4:]

    def drop(self, window, uri_list):
        self.call("XSetSelectionOwner", self.atom("XdndSelection"), self.window, 0)
        self.tell(window, "XdndEnter", 5 << 24, self.atom("text/uri-list"), 0, 0)
        self.tell(window, "XdndPosition", 0, 100 << 16 | 100, 0, self.atom("XdndActionCopy"))
        self.receive(self.CLIENT_MESSAGE, "")  # XdndStatus
        self.tell(window, "XdndDrop", 0, 0, 0, 0)
        _, asker, selection, target, place, when = self.receive(self.SELECTION_REQUEST, "6L")
        self.call("XChangeProperty", asker, place, target, 8, 0, uri_list, len(uri_list))
        self.send(asker, self.SELECTION_NOTIFY, "5L", asker, selection, target, place, when)
        self.receive(self.CLIENT_MESSAGE, "")  # XdndFinished
