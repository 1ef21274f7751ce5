"""Your data on a shared server: python -m benchmarks.table_limits

How much memory closed tabs keep, and how long a small table waits beside costly ones.
"""

import asyncio
import time
from base64 import b64encode
from contextlib import AsyncExitStack

import numpy as np
import pandas as pd
import psutil

from benchmarks.browser import ROOT, serving, streamlit_run
from benchmarks.classroom import Client, visiting
from benchmarks.table import saved
from svm_lab.hosts.streamlit.routes import GRACE_SECONDS

TABS, COSTLY_VISITORS = 32, 4


def categorical(seed: int) -> pd.DataFrame:
    """76 KB as a file, and 1,000 columns wide once it is encoded."""
    codes = np.random.default_rng(seed).integers(0, 50, (1000, 20))
    return pd.DataFrame(codes).map("c{}".format).add_prefix("f").assign(label=["a", "b"] * 500)


def random_classes(seed: int) -> pd.DataFrame:
    rng = np.random.default_rng(seed)
    frame = pd.DataFrame(rng.normal(size=(2000, 10)).round(3)).add_prefix("f")
    return frame.assign(label=rng.integers(0, 50, 2000))


async def upload(client: Client, frame: pd.DataFrame) -> None:
    content = saved(frame, "csv")
    file = {
        "name": "table.csv",
        "size": len(content),
        "offset": 0,
        "content": b64encode(content).decode(),
    }
    await client.send({"type": "upload", "file": file})


async def finish(client: Client) -> None:
    while client.parts["busy"]:
        await asyncio.sleep(0.1)
        await client.send({"type": "refresh"})


async def closed_tabs(url: str) -> None:
    (server,), megabytes = psutil.Process().children(), []
    for seed in range(TABS):
        async with visiting(url, "data") as client:
            if seed % 8 == 0:
                megabytes.append(server.memory_info().rss // 2**20)
            await upload(client, categorical(seed))
            await finish(client)
        await asyncio.sleep(GRACE_SECONDS / 2)
    megabytes.append(server.memory_info().rss // 2**20)
    print(f"Server memory after every 8 closed tabs, MB: {megabytes}")


async def iris(url: str) -> str:
    async with visiting(url, "data") as client:
        start = time.perf_counter()
        await client.send({"type": "open-example", "name": "iris"})
        await finish(client)
        compared = time.perf_counter()
        await client.send({"type": "tune"})
        await finish(client)
        return (
            f"compared in {compared - start:.2f} s, tuned in {time.perf_counter() - compared:.2f} s"
        )


async def crowd(url: str) -> None:
    print(f"Iris alone: {await iris(url)}")
    async with AsyncExitStack() as stack:
        for seed in range(COSTLY_VISITORS):
            costly = await stack.enter_async_context(visiting(url, "data"))
            await upload(costly, random_classes(seed))
        for _ in range(3):
            print(f"Iris beside {COSTLY_VISITORS} tables of 50 random classes: {await iris(url)}")
        await costly.send({"type": "refresh"})
        print(f"The last of those was still at work: {costly.parts['busy']}")


if __name__ == "__main__":
    with serving(streamlit_run(ROOT / "app.py")) as address:
        for part in (closed_tabs, crowd):
            asyncio.run(asyncio.wait_for(part(address), 600))
