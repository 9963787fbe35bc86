"""The private side of the package: the C library, and its records as Python sees them."""
