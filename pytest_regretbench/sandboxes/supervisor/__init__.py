"""Process 1 of every sandbox. It serves commands, files and tunnels over its standard input and output.

These modules are sent down that stream and never touch the sandbox's disk. They run on Python 3.9 or later,
import nothing slow, and import nothing late, because the agent may delete the library.
"""
