"""`python -m kontier.store.migrations` writes the migration to `database.FORMAT` from the tables."""

import subprocess
import sys
from pathlib import Path

from alembic import command
from sqlalchemy import create_engine

from kontier.store.database import FORMAT
from kontier.store.migrations.upgrade import configured

script = Path(__file__).with_name("versions") / f"{FORMAT}_format.py"
if script.exists():
    sys.exit(f"{script} exists, and may hold steps written by hand. Raise FORMAT, or move it away.")
with create_engine("sqlite://").begin() as connection:
    command.upgrade(configured(connection), "head")
    command.revision(configured(connection), "Format", autogenerate=True, rev_id=FORMAT)
code = [line for line in script.read_text("utf-8").splitlines() if "# ###" not in line]
# Alembic spells the default for SQLite, and PostgreSQL takes no 0 for a Boolean.
script.write_text("\n".join(code).replace("sa.text('0')", "sa.false()"), "utf-8")
subprocess.run([sys.executable, "-m", "ruff", "format", script], check=True)
