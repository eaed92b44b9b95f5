/* The rows, in the order that they run: ROW(name, what is timed). Each is a function bench_NAME. */
ROW(two_bone, "one two-bone solve, of 10,000 random limbs")
ROW(spring_one, "a spring joint's step: 40 chains of 5, six spheres and six capsules")
ROW(spring_crowd, "the same for 1,000 characters")
ROW(panda, "a full pose for the Franka Panda, to 1e-4 within its limits")
ROW(ground_ray, "a 1.5 m probe of one of 200 walking feet, 500,000 triangles")
ROW(ground_ray_crowd, "the same for 80,000 feet")
ROW(ground_ray_long, "a 100 m ray, low across that ground")
ROW(ground_build, "building that mesh")
