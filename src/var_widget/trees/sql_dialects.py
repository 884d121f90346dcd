"""How each database reads a column of unknown type, compares text exactly, and raises an error.

sqlglot quotes names and text, and knows each dialect's types. It translates syntax, not behaviour, so what
differs in behaviour is listed here.
"""

import re
from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cache
from typing import Any

from var_widget.data.tables import as_text
from var_widget.names import unknown
from var_widget.trees.checks import Label


@dataclass(frozen=True)
class Dialect:
    """Templates, in which `{x}` is a column and `{text}` is that column as text."""

    name: str  # sqlglot's
    text: str
    double: str  # the number `{x}` as a 64-bit float
    number: str  # the value of a cell that is a number, a boolean or a number's text
    maybe_number: str | None  # the same, but NULL for any other text; None where SQL has no way to say so
    # Whether a cell is text that `number` would not refuse by itself. None where it does refuse.
    not_a_number: str | None = None
    # Whether the cell is exactly `{value}`, whatever the column's collation does to case and spaces.
    equals: str = "{text} = {value}"
    # Where booleans print as 1 and 0: whether the cell is the boolean `{bit}`, rather than that text.
    is_bit: str | None = None
    # Whether the column is of 32-bit floats. None where SQL has no way to ask.
    is_float32: str | None = None
    # A condition that is never true, and that raises an error, if possible with `{why}`, where `{bad}` is.
    refuse: str = "CAST(CASE WHEN {bad} THEN {why} END AS INTEGER) = 0"
    booleans: tuple[str, str] = ("FALSE", "TRUE")

    def column(self, name: str) -> str:
        from sqlglot import exp

        # SQLite reads a name in double quotes as text if there is no such column, but not one in backticks.
        like = "mysql" if self.name == "sqlite" else self.name
        start, end = exp.to_identifier("x", quoted=True).sql(like).split("x")
        # Escaped here, since sqlglot 25 does it wrongly for every quote but ".
        escapes = {"\\": r"\\", "`": r"\`", "\n": r"\n"} if self.name == "bigquery" else {end: 2 * end}
        return start + "".join(escapes.get(letter, letter) for letter in name) + end

    def string(self, text: str) -> str:
        from sqlglot import exp

        quoted = exp.Literal.string(text).sql(self.name)
        if self.name == "mysql" and "\\" in quoted:  # what a backslash means depends on the server's sql_mode
            return f"CONVERT(X'{text.encode().hex()}' USING utf8mb4)"
        return "N" * (self.name == "tsql") + quoted

    def values(self, labels: Sequence[Label]) -> list[str]:
        """The results of one CASE. It has one type, so numbers mixed with text become text."""
        if all(isinstance(label, bool) for label in labels):
            return [self.booleans[bool(label)] for label in labels]
        if any(isinstance(label, str | bool) for label in labels):
            return [self.string(str(label)) for label in labels]
        return [
            self.double.format(x=number(label)) if isinstance(label, float) else str(label)
            for label in labels
        ]


def number(value: float) -> str:
    """With an exponent unless it is short and exact: a plain 0.1 is a DECIMAL, which may round otherwise."""
    if abs(value) < 1e9 and (value * 64).is_integer():
        return as_text(value)
    return repr(value) + "e0" * ("e" not in repr(value))


NEVER = "1 = 0"
IN_SQLITE = "CAST(TRUE AS TEXT) = '1'"  # the others print it as "true"
_DIGITS = "'^ *[-+]?([0-9]+[.]?[0-9]*|[.][0-9]+)([eE][-+]?[0-9]+)? *$'"
_BYTES = "CAST(CONVERT({} USING utf8mb4) AS BINARY)"
# PostgreSQL casts no boolean to a float, and a REAL's text has fewer digits than its value.
_POSTGRES_NUMBER = (
    "CASE pg_typeof({x})::text WHEN 'boolean' THEN {text}::boolean::int WHEN 'real' THEN {text}::real "
    "ELSE {text}::float8 END"
)

# With no dialect, one text serves SQLite, DuckDB and PostgreSQL. MySQL, Spark and BigQuery, which
# would read its quoted names as text, have no type TEXT to cast to, and so refuse it.
PORTABLE = Dialect(
    name="",
    text="CAST({x} AS TEXT)",
    double="CAST({x} AS DOUBLE PRECISION)",
    number="CAST({x} AS DOUBLE PRECISION)",
    maybe_number=None,
    not_a_number=IN_SQLITE + " AND {x} <> CAST({x} AS NUMERIC)",
    # REPLACE pays no heed to a collation that ignores case or spaces, or else refuses it.
    equals="({text} = {value} AND REPLACE({text}, {value}, '') = '')",
    # SQLite compares a column's 1 and '1' as equal, but not an expression's.
    is_bit="({text} = '{bit}' AND COALESCE({x}, {x}) <> '{bit}')",
    refuse="ABS(-9223372036854775807 - CASE WHEN {bad} THEN 1 ELSE 0 END) < 0",
)

_KNOWN: dict[str, dict[str, Any]] = {
    "sqlite": {
        "maybe_number": "CASE WHEN {x} = CAST({x} AS NUMERIC) THEN CAST({x} AS REAL) END",
        "not_a_number": "{x} <> CAST({x} AS NUMERIC)",
        "equals": "{text} = {value} COLLATE BINARY",
        "is_bit": "+{x} = {bit}",
        "is_float32": NEVER,
        "refuse": "CASE WHEN {bad} THEN JSON_EXTRACT('[]', {why}) END = 0",
    },
    "duckdb": {
        "maybe_number": "TRY_CAST({x} AS DOUBLE)",
        "equals": "ENCODE({text}) = ENCODE({value})",
        "is_float32": "TYPEOF({x}) = 'FLOAT'",
    },
    "postgres": {
        "text": "{x}::text",
        "number": _POSTGRES_NUMBER,
        "maybe_number": f"CASE WHEN {{text}} COLLATE \"C\" ~ {_DIGITS} OR {{text}} LIKE '%Infinity' "
        f"THEN {_POSTGRES_NUMBER} END",
        "equals": '{text} = {value} COLLATE "C"',
        "is_float32": "pg_typeof({x})::text = 'real'",
    },
    # A number's character set is "binary". An ENUM must go through its text, or it gives its position.
    "mysql": {
        "text": "CONVERT({x} USING utf8mb4) COLLATE utf8mb4_bin",
        "number": "IF(CHARSET({x}) = 'binary', {x} + 0e0, CONCAT({x}) + 0e0)",
        "maybe_number": "CASE WHEN CHARSET({x}) = 'binary' THEN {x} + 0e0 "
        f"WHEN {{text}} REGEXP {_DIGITS} THEN CONCAT({{x}}) + 0e0 END",
        "not_a_number": f"CHARSET({{x}}) <> 'binary' AND NOT {{text}} REGEXP {_DIGITS}",
        "equals": f"{_BYTES.format('{x}')} = {_BYTES.format('{value}')}",
        "is_bit": "(CHARSET({x}) = 'binary' AND {x} = {bit})",
        # COALESCE takes the wider type, and as a DOUBLE this number prints as 0.10000000149.
        "is_float32": "CHARSET({x}) = 'binary' "
        "AND LENGTH(CONCAT(COALESCE(NULLIF({x}, {x}), CAST(0.1 AS FLOAT)))) = 3",
        "refuse": "CASE WHEN {bad} THEN EXP(1000 + LENGTH({why})) END = 0",
    },
    "tsql": {
        "text": "CAST({x} AS NVARCHAR(MAX))",
        "maybe_number": "CASE WHEN TRIM({text}) <> '' THEN TRY_CAST({x} AS FLOAT) END",
        "equals": "{text} + '.' = {value} + '.' COLLATE Latin1_General_BIN2",
        "is_bit": "({text} = '{bit}' AND SQL_VARIANT_PROPERTY({x}, 'BaseType') = 'bit')",
        "is_float32": "SQL_VARIANT_PROPERTY({x}, 'BaseType') = 'real'",
        "booleans": ("CAST(0 AS BIT)", "CAST(1 AS BIT)"),
    },
    "bigquery": {"equals": "CAST({text} AS BYTES) = CAST({value} AS BYTES)", "is_float32": NEVER},
    "snowflake": {"equals": "COLLATE({text}, 'utf8') = {value}", "is_float32": NEVER},
    "spark": {
        "maybe_number": "TRY_CAST({x} AS DOUBLE)",
        "not_a_number": "TRY_CAST({x} AS DOUBLE) IS NULL",
        "equals": "CAST({text} AS BINARY) = CAST({value} AS BINARY)",
        "is_float32": "TYPEOF({x}) = 'float'",
        "refuse": "CASE WHEN {bad} THEN RAISE_ERROR({why}) END IS NOT NULL",
    },
}
# SQLAlchemy's names, and databases that speak another's SQL.
_SAME = {"mariadb": "mysql", "postgresql": "postgres", "mssql": "tsql", "databricks": "spark"}


def dialect_named(name: str | None) -> Dialect:
    if name is None:
        return PORTABLE
    from sqlglot.dialects.dialect import Dialects

    names = sorted({each.value for each in Dialects if each.value} | _SAME.keys())
    if not isinstance(name, str) or name.lower() not in names:
        raise ValueError(unknown("dialect", name, names))
    return _dialect(_SAME.get(name.lower(), name.lower()))


@cache
def _dialect(name: str) -> Dialect:
    from sqlglot import ErrorLevel, parse_one

    def template(standard: str) -> str:
        # Where there is no TRY_CAST, it becomes a CAST, which raises an error on other text.
        own = parse_one(standard, "duckdb").sql(name, unsupported_level=ErrorLevel.IGNORE)
        return re.sub(r"\bx\b", "{x}", own)

    usual = Dialect(
        name,
        text=template("CAST(x AS TEXT)"),
        double=template("CAST(x AS DOUBLE)"),
        number=template("CAST(x AS DOUBLE)"),
        maybe_number=template("TRY_CAST(CAST(x AS TEXT) AS DOUBLE)"),
    )
    return replace(usual, **_KNOWN.get(name, {}))
