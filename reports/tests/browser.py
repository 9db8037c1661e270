"""Loads a page in headless Chromium, through the DevTools protocol on a pair of pipes."""

import json
import shutil
import subprocess
import tempfile
import unittest

from support import SCRATCH


def _messages(stream):
    pending = b""
    while chunk := stream.read1():
        *whole, pending = (pending + chunk).split(b"\0")
        yield from map(json.loads, whole)
    raise AssertionError("Chromium ended early")


def evaluate_in_page(path, expression):
    """The expression's value once the page has loaded, the addresses requested, and the browser's log."""
    program = shutil.which("chromium-headless-shell") or shutil.which("chromium")
    if not program:
        raise unittest.SkipTest("Chromium is not installed")
    # It reads descriptor 3 and writes 4. Its sandbox does not start as root, which CI often is.
    command = ["sh", "-c", 'exec timeout 300 "$@" 3<&0 4>&1 >/dev/null 2>&1', "sh", program, "--headless"]
    command += ["--no-sandbox", "--remote-debugging-pipe", "--disable-background-networking"]
    command += ["--window-size=1300,900", f"--user-data-dir={tempfile.mkdtemp(dir=SCRATCH)}"]
    with subprocess.Popen(command, stdin=subprocess.PIPE, stdout=subprocess.PIPE) as chromium:
        messages, session, events = _messages(chromium.stdout), {}, []

        def call(method, **parameters):
            request = {"id": 1, "method": method, "params": parameters, **session}
            chromium.stdin.write(json.dumps(request).encode() + b"\0")
            chromium.stdin.flush()
            while "id" not in (message := next(messages)):
                events.append(message)
            return message["result"]

        def happened(method):
            return [event["params"] for event in events if event["method"] == method]

        try:
            target = call("Target.createTarget", url="about:blank")
            session.update(call("Target.attachToTarget", flatten=True, **target))
            for domain in ("Page", "Log", "Network"):
                call(f"{domain}.enable")
            call("Page.navigate", url=path.as_uri())
            loaded = "new Promise(done => document.readyState == 'complete' ? done() : onload = done)"
            script = f"{loaded}.then(() => ({expression}))"
            value = call("Runtime.evaluate", expression=script, awaitPromise=True, returnByValue=True)
        finally:
            chromium.terminate()
    requests = [event["request"]["url"] for event in happened("Network.requestWillBeSent")]
    return value["result"]["value"], requests, happened("Log.entryAdded")
