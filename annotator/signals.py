"""Signals that one feature sends and others act on, so that they need not import each other."""

from django.dispatch import Signal

# Sent with `corpus`, in the transaction that makes new poems visible or stores imported labels.
poems_added = Signal()

# Sent with `corpus` and the query set `poems`, in the transaction that hides them.
poems_removed = Signal()

# Sent with `corpus`, the query set `poems` and `by`, in the transaction that brings them back, before `poems_added`.
poems_restored = Signal()

# Sent with the UploadFile `file` and `by`, when an upload of poems is saved that also has a co-author's answers.
answers_uploaded = Signal()

# Sent with `poem` and `by`, in the transaction that changes its lines or stanzas, after annotations were carried over.
text_changed = Signal()

# Sent with `user`, in the transaction that erases them. A feature that keeps copies of comments erases those.
person_erased = Signal()

# Sent with `corpus`, in the transaction that deletes its last rows, just before. A feature removes its files of it.
corpus_purged = Signal()
