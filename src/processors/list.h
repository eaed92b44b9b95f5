/* Every type of processor. Whoever includes this defines PROCESSOR. */
PROCESSOR(offset)
PROCESSOR(two_bone)
PROCESSOR(chain)
