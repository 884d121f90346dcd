"""One reader for each kind of input: a module with `accepts(source)` and `read(source, options)`."""

from var_widget.sources import estimators, mixed, praxis, search, table, treefarms
from var_widget.sources.source import Options, Source, is_collection, named_entries

READERS = [treefarms, praxis, search, mixed, estimators, table]


def read_source(source: object, options: Options) -> Source:
    if options.missing_passes:
        entries = named_entries(source)[1] if is_collection(source) else [source]
        if not any(reader.accepts(entry) for reader in mixed.ENUMERATORS for entry in entries):
            raise ValueError(
                "missing='pass' is for a TREEFARMS, PRAXIS or ArborEnum. Other models have their own rule "
                "for missing values, so leave it out."
            )
    if isinstance(source, Source):
        return source
    for reader in READERS:
        if reader.accepts(source):
            return reader.read(source, options)
    raise TypeError(
        f"Cannot read models from {type(source).__name__}. Pass a fitted TREEFARMS, PRAXIS or ArborEnum, "
        "a fitted classifier or a list or dict of them, or a table of metrics or its path. "
        "For raw data, use RashomonSet.fit(X, y)."
    )
