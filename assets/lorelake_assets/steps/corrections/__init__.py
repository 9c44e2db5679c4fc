"""A lake's corrections: where they are kept, which sources they belong to, and how they reach the tables."""
