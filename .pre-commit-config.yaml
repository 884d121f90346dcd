# The hooks use the tools that `python dev.py test` installs, so that they agree with CI. Activate .venv first.
repos:
  - repo: local
    hooks:
      - id: ruff-check
        name: ruff check
        entry: ruff check --fix
        language: system
        types_or: [python, jupyter]
      - id: ruff-format
        name: ruff format
        entry: ruff format
        language: system
        types_or: [python, jupyter]
      - id: front-end
        name: Biome and TypeScript
        entry: npm run --silent check
        language: system
        files: ^js/
        pass_filenames: false
