#!/usr/bin/python3
"""Tests psql, psycopg2 and SQLAlchemy against `bin/tidecube serve` on free loopback ports.

Needs Debian's postgresql-client, python3-psycopg2 and python3-sqlalchemy.
"""

import contextlib
import json
import os
import socket
import subprocess
import tempfile
import time
import unittest
import urllib.request
from datetime import datetime, timezone
from decimal import Decimal
from pathlib import Path

import psycopg2
import psycopg2.errors
import sqlalchemy

TIDECUBE = str(Path(__file__).resolve().parent.parent / "bin/tidecube")
START_SECONDS = 600  # The first start builds the project.
CUBE = """
name: sales
source: {topic: sales}
time: {column: ts, grain: hour}
columns: {city: varchar, amount: "decimal(12,2)"}
dimensions: [city]
measures: [sum(amount), percentile(amount)]
"""
EVENTS = [
    {"ts": "2025-01-31T10:15:00Z", "city": "Oslo", "amount": 1.5},
    {"ts": "2025-02-01T11:00:00Z", "city": "Oslo", "amount": 2},
    {"ts": "2025-02-01T12:00:00Z", "city": "Zürich", "amount": 20.25},
]


def free_ports(count):
    with contextlib.ExitStack() as held:
        return [held.enter_context(socket.create_server(("127.0.0.1", 0))).getsockname()[1] for _ in range(count)]


HTTP_PORT, PG_PORT = free_ports(2)
URL = f"http://127.0.0.1:{HTTP_PORT}"
DATABASE = f"postgresql://anyone@127.0.0.1:{PG_PORT}/tidecube"


def await_reply(server, path, is_wanted):
    direct = urllib.request.build_opener(urllib.request.ProxyHandler({}))
    deadline = time.monotonic() + START_SECONDS
    while server.poll() is None and time.monotonic() < deadline:
        with contextlib.suppress(OSError), direct.open(URL + path, timeout=5) as reply:
            if is_wanted(reply.read()):
                return
        time.sleep(0.2)
    raise RuntimeError(f"the server gave no good reply to {path}")


def setUpModule():
    scratch = tempfile.TemporaryDirectory(prefix="tidecube-clients-")
    unittest.addModuleCleanup(scratch.cleanup)
    folder = Path(scratch.name)
    ports = ["--http-port", str(HTTP_PORT), "--pg-port", str(PG_PORT), "--kafka-port", "0"]
    server = subprocess.Popen([TIDECUBE, "serve", "--data", folder / "data", *ports])
    unittest.addModuleCleanup(server.wait)
    unittest.addModuleCleanup(server.terminate)
    await_reply(server, "/health", lambda body: True)
    (folder / "sales.yaml").write_text(CUBE)
    (folder / "sales.jsonl").write_text("\n".join(map(json.dumps, EVENTS)))
    subprocess.run([TIDECUBE, "apply", "--server", URL, folder / "sales.yaml"], check=True)
    subprocess.run([TIDECUBE, "produce", "--server", URL, "sales", folder / "sales.jsonl"], check=True)
    await_reply(server, "/api/cubes/sales/status", lambda body: json.loads(body)["accepted"] == len(EVENTS))


class Psql(unittest.TestCase):
    def lines(self, command):
        environment = {"PATH": os.environ["PATH"], "LC_ALL": "C.UTF-8"}
        done = subprocess.run(["psql", "-XAt", DATABASE, "-c", command],
                              capture_output=True, encoding="utf-8", env=environment, timeout=60)
        self.assertEqual((done.returncode, done.stderr), (0, ""))
        return done.stdout.splitlines()

    def test_lists_tables(self):
        for command in (r"\dt", r"\d", r"\dt public.sa*"):
            self.assertEqual(self.lines(command), ["public|sales|table|tidecube"])

    def test_describes_a_table(self):
        for command in (r"\d sales", r"\d+ sales"):
            self.assertEqual([line.split("|")[:2] for line in self.lines(command)],
                             [["ts", "timestamp with time zone"], ["city", "text"], ["amount", "numeric(12,2)"]])

    def test_lists_other_objects(self):
        for command, names in ((r"\l", ["tidecube"]), (r"\dn", ["public"]), (r"\dt+", ["public"]),
                               (r"\du", ["local", "tidecube"]), (r"\df", []), (r"\dx", [])):
            self.assertEqual([line.split("|")[0] for line in self.lines(command)], names, command)

    def test_queries(self):
        self.assertEqual(self.lines("SELECT city, sum(amount) FROM sales GROUP BY 1 ORDER BY 1"),
                         ["Oslo|3.50", "Zürich|20.25"])


class Psycopg(unittest.TestCase):
    def setUp(self):
        self.connection = psycopg2.connect(DATABASE)
        self.addCleanup(self.connection.close)

    def test_parameters_and_notices(self):
        cursor = self.connection.cursor()
        since = datetime(2025, 2, 1, tzinfo=timezone.utc)
        cursor.execute("SELECT max(ts), sum(amount) FROM sales WHERE ts >= %s AND city IN %s", (since, ("Oslo", "it's")))
        self.assertEqual(cursor.fetchall(), [(since.replace(hour=11), Decimal("2.00"))])
        cursor.execute("SELECT approx_percentile(amount, 0.5) FROM sales")
        self.assertIn("approximate", self.connection.notices[-1])

    def test_a_write_aborts_the_transaction(self):
        cursor = self.connection.cursor()
        self.assertRaises(psycopg2.errors.ReadOnlySqlTransaction, cursor.execute, "DELETE FROM sales")
        self.assertRaises(psycopg2.errors.InFailedSqlTransaction, cursor.execute, "SELECT 1")
        self.connection.rollback()
        named = self.connection.cursor("cities")
        named.execute("SELECT DISTINCT city FROM sales ORDER BY 1")
        self.assertEqual(list(named), [("Oslo",), ("Zürich",)])


class SqlAlchemy(unittest.TestCase):
    def test_reflects_a_cube_and_queries_it(self):
        engine = sqlalchemy.create_engine(DATABASE, future=True)
        self.addCleanup(engine.dispose)
        inspector = sqlalchemy.inspect(engine)
        self.assertEqual(inspector.get_schema_names(), ["information_schema", "public"])
        self.assertEqual(inspector.get_view_names(), [])
        metadata = sqlalchemy.MetaData()
        metadata.reflect(engine)
        self.assertEqual(list(metadata.tables), ["sales"])
        sales = metadata.tables["sales"]
        self.assertEqual([(column.name, column.type.compile(engine.dialect)) for column in sales.columns],
                         [("ts", "TIMESTAMP WITH TIME ZONE"), ("city", "TEXT"), ("amount", "NUMERIC(12, 2)")])
        with engine.connect() as connection:
            total = sqlalchemy.select(sqlalchemy.func.sum(sales.c.amount)).where(sales.c.city == "Oslo")
            self.assertEqual(connection.scalar(total), Decimal("3.50"))


if __name__ == "__main__":
    unittest.main()
