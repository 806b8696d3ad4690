"""The signal by which higher features learn that fields' values have changed."""

from django.dispatch import Signal

# Sent with `corpus`, once for a whole change.
values_changed = Signal()
