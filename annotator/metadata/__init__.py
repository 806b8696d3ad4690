"""A corpus's own fields, and changes to the details of many poems at once."""
