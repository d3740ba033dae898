"""The corpus as git had it. The only reader of its history."""
