"""Run the tests that use Django's test database on a throwaway PostgreSQL: `python -m tests.on_postgres`."""

import os
import subprocess
import sys

from tests import services

if __name__ == "__main__":
    with services.postgres() as server:
        env = os.environ | {"DATABASE_URL": server.new_database()}
        status = subprocess.call([sys.executable, "-m", "pytest", "-m", "database", *sys.argv[1:]], env=env)
    sys.exit(status)
