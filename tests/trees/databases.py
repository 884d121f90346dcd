"""Real databases for the tests. A server lives in a temporary folder, and listens only on a socket there."""

import os
import shutil
import sqlite3
import subprocess
import tempfile
import time
from contextlib import closing, contextmanager
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import duckdb
import numpy as np
import pytest
from sqlglot import exp


@dataclass
class Database:
    dialect: str
    cursor: Any
    error: type[Exception]
    types: dict[str, str]  # where its names differ from those that `load` is given

    def load(self, name, table, types=None):
        """Store a DataFrame, each column in the type nearest to its own unless `types` names one."""
        kinds = {column: (types or {}).get(column) or _type_of(values) for column, values in table.items()}
        columns = [
            f"{exp.to_identifier(column, quoted=True).sql(self.dialect)} {self.types.get(kind, kind)}"
            for column, kind in kinds.items()
        ]
        self.cursor.execute(f"DROP TABLE IF EXISTS {name}")
        self.cursor.execute(f"CREATE TABLE {name} (place INTEGER, {', '.join(columns)})")
        values = table.astype(object).where(table.notna(), None).to_numpy().tolist()
        mark = "?" if self.dialect in ("sqlite", "duckdb") else "%s"
        marks = ", ".join([f"({', '.join([mark] * (len(columns) + 1))})"] * len(values))
        cells = [cell for place, row in enumerate(values) for cell in (place, *row)]
        self.cursor.execute(f"INSERT INTO {name} VALUES {marks}", cells)

    def select(self, expression, name):
        self.cursor.execute(f"SELECT {expression} FROM {name} ORDER BY place")
        return [row[0] for row in self.cursor.fetchall()]


def _type_of(values):
    if values.dtype == np.float32:
        return "FLOAT4"
    return {"f": "FLOAT8", "i": "INTEGER", "b": "BOOLEAN"}.get(values.dtype.kind, "TEXT")


@contextmanager
def sqlite():
    with closing(sqlite3.connect(":memory:")) as connection:
        yield Database("sqlite", connection.cursor(), sqlite3.Error, {"LOOSE": "TEXT COLLATE NOCASE"})


@contextmanager
def duck():
    with duckdb.connect(config={"threads": 1}) as connection:
        yield Database("duckdb", connection, duckdb.Error, {"LOOSE": "TEXT COLLATE NOCASE.NOACCENT"})


@contextmanager
def postgres():
    psycopg = pytest.importorskip("psycopg")
    initdb = Path(_program("initdb", *sorted(Path("/usr/lib/postgresql").glob("*/bin")))).resolve()
    with _folder() as folder:
        data = folder / "data"
        setup = [initdb, "-D", data, "-U", "tests", "-A", "trust", "-E", "UTF8", "--no-locale", "--no-sync"]
        serve = [initdb.with_name("postgres"), "-D", data, "-k", folder, "-h", "", "-F", "-c", "jit=off"]

        def connect():
            return psycopg.connect(
                host=str(folder), port=5432, user="tests", dbname="postgres", autocommit=True
            )

        with _server(folder, setup, [*serve, "-p", "5432"], connect, psycopg.OperationalError) as cursor:
            cursor.execute(
                "CREATE COLLATION loose (provider = icu, locale = 'und-u-ks-level1', deterministic = false)"
            )
            yield Database("postgres", cursor, psycopg.Error, {"LOOSE": "TEXT COLLATE loose"})


@contextmanager
def mariadb():
    pymysql = pytest.importorskip("pymysql")
    install, server = _program("mariadb-install-db"), _program("mariadbd", "/usr/sbin")
    with _folder() as folder:
        options = ["--no-defaults", f"--datadir={folder / 'data'}", "--innodb-log-file-size=4M"]
        serve = [server, *options, f"--socket={folder / 'socket'}", "--skip-networking"]
        setup = [install, *options, "--auth-root-authentication-method=normal", "--skip-test-db"]

        def connect():
            return pymysql.connect(unix_socket=str(folder / "socket"), user="root", autocommit=True)

        with _server(folder, setup, serve, connect, pymysql.OperationalError) as cursor:
            cursor.execute("CREATE DATABASE tests CHARACTER SET utf8mb4")
            cursor.execute("USE tests")
            yield Database("mysql", cursor, pymysql.Error, {"LOOSE": "VARCHAR(20) CHARACTER SET latin1"})


ALL = {"sqlite": sqlite, "duckdb": duck, "postgres": postgres, "mariadb": mariadb}

# Neither server will run as root.
_AS_USER = {"user": 65534, "group": 65534} if os.name == "posix" and os.geteuid() == 0 else {}


def _program(name, *folders):
    path = os.pathsep.join([os.environ["PATH"], *map(str, folders)])
    return shutil.which(name, path=path) or pytest.skip(f"{name} is not installed")


@contextmanager
def _folder():
    # Unlike pytest's own folders, this one is within another user's reach, and short enough for a socket.
    with tempfile.TemporaryDirectory(dir="/tmp") as name:
        if _AS_USER:
            shutil.chown(name, **_AS_USER)
        yield Path(name)


@contextmanager
def _server(folder, setup, serve, connect, not_ready):
    log = folder / "log"
    with log.open("w") as output:
        how = {"cwd": folder, "stdout": output, "stderr": output, "env": os.environ | {"TMPDIR": str(folder)}}
        assert subprocess.run(setup, **how, **_AS_USER).returncode == 0, log.read_text()
        process = subprocess.Popen(serve, **how, **_AS_USER)
    try:
        deadline, connection = time.monotonic() + 60, None
        while connection is None:
            assert process.poll() is None and time.monotonic() < deadline, log.read_text()
            try:
                connection = connect()
            except not_ready:
                time.sleep(0.1)
        with closing(connection):
            yield connection.cursor()
    finally:
        process.terminate()
        process.wait(60)
