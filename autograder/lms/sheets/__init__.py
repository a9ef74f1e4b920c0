"""Grade sheets and rosters: bytes in, plain values out. What cannot be done raises Refusal."""
