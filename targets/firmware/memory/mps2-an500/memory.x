/* The board has megabytes. This is all that the program may have, for its statics and its stack. */
MEMORY {
  FLASH : ORIGIN = 0x00000000, LENGTH = 1M
  RAM : ORIGIN = 0x20000000, LENGTH = 128K
}

ASSERT(ORIGIN(RAM) + LENGTH(RAM) - __sheap >= 24K, "the statics leave less than 24 KiB for the stack");
