"""Time `rubricary refresh` as a whole process, against slow HTTPS servers on loopback."""

import argparse
import asyncio
import ssl
import statistics
import sys
import tempfile
import time
from pathlib import Path

import trustme

PROBES_PER_TASK = 10
REPLY = b"HTTP/1.1 200 OK\r\nStrict-Transport-Security: max-age=600\r\nContent-Length: 0\r\n\r\n"
RUBRIC = "# Benchmark\n\n## Scoring\n\n- (1) Gives the header\n"


async def start_server(context: ssl.SSLContext, latency: float) -> asyncio.Server:
    async def answer(reader: asyncio.StreamReader, writer: asyncio.StreamWriter) -> None:
        await reader.readuntil(b"\r\n\r\n")
        await asyncio.sleep(latency)
        writer.write(REPLY)
        writer.close()

    return await asyncio.start_server(answer, "127.0.0.1", 0, ssl=context)


def write_corpus(root: Path, probes: int, ports: list[int]) -> None:
    for number in range(probes):
        task = root / f"t{number // PROBES_PER_TASK}-benchmark"
        task.mkdir(parents=True, exist_ok=True)
        (task / "rubric.md").write_text(RUBRIC, encoding="utf-8")
        url = f"https://127.0.0.1:{ports[number % len(ports)]}/{number}"
        with (task / "probes.yml").open("a", encoding="utf-8") as file:
            file.write(f"- {{id: p{number}, kind: hsts, url: '{url}', expect: {{max_age: 600}}}}\n")


async def time_refresh(root: Path, ca_file: Path, probes: int) -> float:
    command = ["-m", "rubricary", "refresh", str(root), "--allow-private", "--ca-file", str(ca_file)]
    started = time.perf_counter()
    process = await asyncio.create_subprocess_exec(
        sys.executable, *command, stdout=asyncio.subprocess.DEVNULL, stderr=asyncio.subprocess.PIPE
    )
    _, messages = await process.communicate()
    if f"Probes: {probes} matching." not in messages.decode():
        raise SystemExit(f"Not every probe matched, so the time means nothing:\n{messages.decode()}")
    return time.perf_counter() - started


async def measure(folder: Path, probes: int, hosts: int, latency: float, runs: int) -> list[float]:
    authority, context = trustme.CA(), ssl.SSLContext(ssl.PROTOCOL_TLS_SERVER)
    authority.issue_cert("127.0.0.1").configure_cert(context)
    authority.cert_pem.write_to_path(str(folder / "ca.pem"))
    servers = [await start_server(context, latency) for _ in range(hosts)]
    try:
        write_corpus(folder / "corpus", probes, [server.sockets[0].getsockname()[1] for server in servers])
        return [await time_refresh(folder / "corpus", folder / "ca.pem", probes) for _ in range(runs)]
    finally:
        for server in servers:
            server.close()


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--probes", type=int, default=100)
    parser.add_argument("--hosts", type=int, default=5)
    parser.add_argument("--latency", type=float, default=0.2, help="seconds before each reply")
    parser.add_argument("--runs", type=int, default=5)
    options = parser.parse_args()
    with tempfile.TemporaryDirectory() as folder:
        times = asyncio.run(measure(Path(folder), options.probes, options.hosts, options.latency, options.runs))
    print(
        f"{options.probes} probes, {options.hosts} hosts, {options.latency * 1000:g} ms each: "
        f"median {statistics.median(times):.2f} s ({min(times):.2f} to {max(times):.2f}, {options.runs} runs)"
    )


if __name__ == "__main__":
    main()
