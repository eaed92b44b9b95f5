/* Every type of processor. Whoever includes this defines PROCESSOR. */
PROCESSOR(offset)
PROCESSOR(two_bone)
PROCESSOR(chain)
PROCESSOR(look_at)
PROCESSOR(copy_transform)
PROCESSOR(twist)
PROCESSOR(grip)
PROCESSOR(reach)
