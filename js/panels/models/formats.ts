interface Format {
  label: string;
  hint?: string;
  /** What the "export" action is asked for. A format is a file extension, and a dialect is sqlglot's name. */
  args: { format: string; dialect?: string };
}

const DIALECTS = {
  sqlite: "SQLite",
  duckdb: "DuckDB",
  postgres: "PostgreSQL",
  mysql: "MySQL or MariaDB",
  tsql: "SQL Server",
  bigquery: "BigQuery",
  snowflake: "Snowflake",
  spark: "Spark",
};

/** The ways to export a tree, in the order of a menu. */
export const FORMATS: Format[] = [
  { label: "Rules", args: { format: "txt" } },
  { label: "Python", args: { format: "py" } },
  { label: "JSON", args: { format: "json" } },
  { label: "SQL", hint: "One text for SQLite, DuckDB and PostgreSQL", args: { format: "sql" } },
  ...Object.entries(DIALECTS).map(([dialect, name]) => ({
    label: `SQL for ${name}`,
    args: { format: "sql", dialect },
  })),
];
