"""plinth's benchmark. `make bench` builds its runners and starts it."""
