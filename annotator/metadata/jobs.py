"""Jobs and signal receivers for fields."""
