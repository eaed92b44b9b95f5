/* Every command, in the order that help lists them. Included once for each meaning of SN_COMMAND. */
SN_COMMAND(walk)
SN_COMMAND(bake)
SN_COMMAND(rig)
SN_COMMAND(verify)
SN_COMMAND(inspect)
SN_COMMAND(pole_angle)
SN_COMMAND(settings)
SN_COMMAND(completion)
