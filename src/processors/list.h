/* Every type of processor. Whoever includes this defines PROCESSOR. */
PROCESSOR(offset)
