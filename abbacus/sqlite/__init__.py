"""Django's SQLite backend, with a quicker way to wait for the one writer's turn."""
