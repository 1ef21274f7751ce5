"""A class on one server: python -m benchmarks.classroom [--seconds 180] [--bully]

Each student is a real Streamlit session and a live socket on loopback, without a browser.
"""

import argparse
import asyncio
import json
import random
import re
import time
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager
from itertools import cycle, takewhile
from typing import Any

import numpy as np
import psutil
from streamlit.proto.BackMsg_pb2 import BackMsg
from websockets.asyncio.client import ClientConnection, connect
from websockets.typing import Subprotocol

from benchmarks.browser import ROOT, serving, streamlit_run

STUDENTS, EDIT_EVERY = 60, 2.0

# The most costly things that the Playground allows, one after another.
WORST: list[dict[str, Any]] = [
    {"type": "apply-options", "text": "-s 3 -c 1000000 -g 30 -p 0"},
    {"type": "set", "name": "size", "value": 2000},
    {"type": "seek", "step": 5, "want": [5]},
    {"type": "download-run"},
    {"type": "download-steps"},
    {"type": "apply-options", "text": "-s 0 -c 1000000 -t 1 -d 8 -r 1 -b 1"},
    {"type": "set", "name": "dataset", "value": "five"},
    {"type": "apply-options", "text": "-s 0 -c 1000000 -g 3 -b 1 -v 20"},
    {"type": "set", "name": "size", "value": 60},
]


class Client:
    def __init__(self, socket: ClientConnection, token: str) -> None:
        self._socket, self._token, self._sent = socket, token, 0
        self._have: dict[str, str] = {}
        self.parts: dict[str, Any] = {}

    async def send(self, *actions: dict[str, Any]) -> float:
        """Return the seconds until the reply."""
        numbered = list(enumerate(actions, start=self._sent + 1))
        self._sent, start = self._sent + len(actions), time.perf_counter()
        await self._socket.send(
            json.dumps({"token": self._token, "actions": numbered, "have": self._have})
        )
        text = await self._socket.recv()
        seconds, reply = time.perf_counter() - start, json.loads(text)
        if reply["ack"] != self._sent:
            raise RuntimeError("An action was not acknowledged.")
        for name, part in reply["parts"].items():
            self._have[name], self.parts[name] = part["digest"], part["value"]
        if download := self.parts["download"]:
            await self.send({"type": "downloaded", "number": download["number"]})
        return seconds


@asynccontextmanager
async def visiting(url: str, page: str = "") -> AsyncIterator[Client]:
    base = url.replace("http", "ws", 1)
    options: dict[str, Any] = {
        "max_size": None,
        "proxy": None,
        "open_timeout": 120,
        "ping_interval": None,
    }
    async with connect(
        f"{base}/_stcore/stream", subprotocols=[Subprotocol("streamlit")], **options
    ) as run:
        request = BackMsg()
        request.rerun_script.page_name = page
        await run.send(request.SerializeToString())
        while not (found := re.search(rb'"token": ?"([\w-]+)"', await run.recv(decode=False))):
            pass
        async with connect(f"{base}/live-widgets", **options) as socket:
            client = Client(socket, found[1].decode())
            await client.send({"type": "refresh"})
            yield client


async def student(url: str, until: float, replies: list[float]) -> int:
    """Add points and move sliders. Return how many points went missing."""
    await asyncio.sleep(random.uniform(0, 10))
    async with visiting(url) as client:
        points = 60
        while time.time() < until:
            at = [random.uniform(-4, 4), random.uniform(-3, 3)]
            press = {
                "type": "press",
                "tool": "add",
                "label": random.choice((-1, 1)),
                "reach": 0,
                "at": at,
            }
            slide = {"type": "set", "name": "C", "value": round(10 ** random.uniform(-1, 2), 2)}
            adds = random.random() < 0.7
            replies.append(await client.send(*([press, {"type": "release"}] if adds else [slide])))
            points += adds
            await asyncio.sleep(max(0, EDIT_EVERY - replies[-1]))
        return int(points - client.parts["playback"]["frames"]["-1"]["points"])


async def searcher(url: str, until: float) -> int:
    """Run one chess search after another. Return how many."""
    async with visiting(url, "chess") as client:
        searches = 0
        while time.time() < until:
            await client.send({"type": "set", "name": "seed", "value": searches}, {"type": "run"})
            while client.parts["busy"]:
                await asyncio.sleep(0.25)
                await client.send({"type": "refresh"})
            searches += 1
        return searches


async def bully(url: str, until: float) -> None:
    async with visiting(url) as client:
        requests = takewhile(lambda _: time.time() < until, cycle(WORST))
        waits = [await client.send(action) for action in requests]
    print(f"{len(waits)} of the worst requests took up to {max(waits):.1f} s each")


async def watch_memory(until: float) -> list[int]:
    (server,), megabytes = psutil.Process().children(), []
    while time.time() < until:
        await asyncio.sleep(20)
        megabytes.append(server.memory_info().rss // 2**20)
    return megabytes


async def lesson(url: str, seconds: float, with_bully: bool) -> None:
    async with visiting(url):  # Wait until the solver is ready.
        until = time.time() + seconds
    replies: list[float] = []
    async with asyncio.TaskGroup() as tasks:
        students = [tasks.create_task(student(url, until, replies)) for _ in range(STUDENTS)]
        searches = tasks.create_task(searcher(url, until))
        memory = tasks.create_task(watch_memory(until))
        if with_bully:
            tasks.create_task(bully(url, until))
    lost = sum(abs(one.result()) for one in students)
    median, p95, worst = 1000 * np.percentile(replies, (50, 95, 100))
    print(f"{len(replies):,} edits during {searches.result()} searches; {lost} points lost")
    print(f"Replies: median {median:.0f} ms, p95 {p95:.0f} ms, worst {worst:.0f} ms")
    print(f"Server memory every 20 s, MB: {memory.result()}")


def main() -> None:
    parser = argparse.ArgumentParser()
    parser.add_argument("--seconds", type=float, default=180)
    parser.add_argument("--bully", action="store_true", help="one more visitor asks for the worst")
    options = parser.parse_args()
    with serving(streamlit_run(ROOT / "app.py")) as url:
        work = lesson(url, options.seconds, options.bully)
        asyncio.run(asyncio.wait_for(work, options.seconds + 240))


if __name__ == "__main__":
    main()
