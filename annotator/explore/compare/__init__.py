"""The page Compare: any measure by any grouping, with the difference between two groups."""
