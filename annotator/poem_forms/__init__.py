"""The page of a corpus's verse forms, and the forms that a curator adds."""
