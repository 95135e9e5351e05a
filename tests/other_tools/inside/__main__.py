"""Runs one function with the other tools' packages first on the path, and ours after them."""

import asyncio
import json
import sys
from importlib import import_module


def stay_offline(event, arguments):
    installs = event == "subprocess.Popen" and "install" in arguments[1]
    if installs or event in ("socket.connect", "socket.getaddrinfo"):
        raise RuntimeError(f"a tool tried to reach the network: {event} {arguments}")


sys.addaudithook(stay_offline)
request = json.load(sys.stdin)
sys.path += request["path"]
module, function = request["function"].split(".")
print(
    json.dumps(asyncio.run(getattr(import_module(f"in_{module}"), function)(*request["arguments"])))
)
