"""The pages of Accept the rest and of the blind tenth."""
