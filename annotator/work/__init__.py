"""The student's side: handing out work, taking answers in, and the practice round."""
