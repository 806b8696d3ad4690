"""What ends a curator's work alone: accepting the sure suggestions unread, and a second person's blind tenth."""
