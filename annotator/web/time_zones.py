"""List the time zones that this system knows."""

from functools import cache
from zoneinfo import available_timezones

# Finding them opens hundreds of files.
known_zones = cache(available_timezones)
