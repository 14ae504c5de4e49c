"""The server as a program: its processes, its addresses and its log."""
