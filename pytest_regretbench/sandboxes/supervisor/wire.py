"""The frames that both ends exchange. Only requests are marshalled: the host never unmarshals anything."""

import struct

HEADER = struct.Struct("!IBI")  # channel, kind, length
NUMBER = struct.Struct("!q")
ENTRY = struct.Struct("!QQqH")  # size, inode, change time, length of the path that follows

OPEN = 1  # a request from the host, or a connection to a forwarded port
DATA = 2
STDERR = 3
MARK = 4  # a process has started, or the next file begins
END = 5  # no more data in this direction
CREDIT = 6  # that many more bytes may be sent
CANCEL = 7
DONE = 8
FAILED = 9

CHUNK = 256 * 1024
WINDOW = 8 * CHUNK
FIRST_INNER_CHANNEL = 1 << 31
MAX_TUNNELS = 256
