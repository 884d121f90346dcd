"""The fitting process, run as a script: a pickled call on standard input, its result on standard output.

If the call raises, standard error gets the traceback, a null character, and then the exception alone.
"""

import os
import pickle
import sys
import traceback
from importlib.util import find_spec, module_from_spec

# These packages' `__init__` would load pandas, matplotlib and widgets, which no engine needs. On Windows an
# engine's `__init__` must run, since it adds the folder of its DLLs.
_BARE_PACKAGES = ["var_widget"] + ([] if sys.platform == "win32" else ["treefarms", "praxis"])


def main() -> None:
    results = os.fdopen(os.dup(1), "wb")
    os.dup2(os.open(os.devnull, os.O_WRONLY), 1)  # the engines print from C++
    try:
        sys.path[:] = pickle.load(sys.stdin.buffer)
        for package in _BARE_PACKAGES:
            if (spec := find_spec(package)) is not None:
                sys.modules[package] = module_from_spec(spec)
        function, arguments = pickle.load(sys.stdin.buffer)
        pickle.dump(function(*arguments), results, pickle.HIGHEST_PROTOCOL)
        results.close()
    except Exception as error:
        name = "MemoryError" if isinstance(error, MemoryError) else type(error).__name__
        os.write(2, f"{traceback.format_exc()}\0{name}: {error}".encode(errors="replace"))
        os._exit(1)
    os._exit(0)  # freeing an engine's tables can take as long as filling them


if __name__ == "__main__":
    main()
