#!/usr/bin/python3
"""Runs the demo in a terminal, as a new user would, and fails on any warning or stray log line.

    .ci/demo.py PATH/bin/tidecube

It then queries, verifies, backs up and restores the demo's store, and stops it with Ctrl-C.
JAVA_HOME chooses the Java.
"""

import os
import pty
import re
import select
import signal
import subprocess
import sys
import tempfile
import time

START_SECONDS = 900  # A checkout is built first.
ALARMING = re.compile(r"warn|error|exception|slf4j|^\s+at | INFO (?!Server - Stopped)", re.IGNORECASE | re.MULTILINE)


class Command:
    """The launcher, with a terminal for its input and output."""

    def __init__(self, *words):
        self.screen, terminal = pty.openpty()
        self.process = subprocess.Popen(
            [LAUNCHER, *words], stdin=terminal, stdout=terminal, stderr=terminal,
            preexec_fn=lambda: signal.signal(signal.SIGINT, signal.SIG_DFL))
        os.close(terminal)
        self.shown = b""

    def read(self, until=None):
        """Gives a pattern's match, or without one reads to the end."""
        deadline = time.monotonic() + START_SECONDS
        while not (found := until and re.search(until, self.text())):
            assert select.select([self.screen], [], [], max(0, deadline - time.monotonic()))[0], self.text()
            try:
                self.shown += os.read(self.screen, 65536)
            except OSError:
                assert not until, self.text()
                break
        return found

    def text(self):
        return self.shown.decode(errors="replace")

    def finish(self, exit_code=0):
        self.read()
        assert self.process.wait() == exit_code and not ALARMING.search(self.text()), self.text()
        return self.text()


LAUNCHER = os.path.abspath(sys.argv[1])
with tempfile.TemporaryDirectory() as folder:
    os.chdir(folder)
    demo = Command("demo", "--http-port", "0", "--pg-port", "0")
    try:
        server = demo.read(until=r"The console is at (\S+)\s")[1]
        count = Command("sql", "--server", server, "--format", "csv", "SELECT COUNT(*) FROM shop").finish()
        assert int(count.split()[-1]) > 10_000, count
        Command("verify", "--server", server).finish()
        Command("backup", "demo.zip", "--server", server).finish()
    finally:
        demo.process.send_signal(signal.SIGINT)
    print(demo.finish(exit_code=130))
    Command("restore", "demo.zip", "--data", "restored").finish()
    print(Command("verify", "--data", "restored").finish())
