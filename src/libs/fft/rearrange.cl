/* Copies signals between layouts. The build defines REAL as float or double. */

#ifndef POINTS
/* A source with shorter rows is half the spectrum of a real signal, and the rest is its conjugate
 * reflected through the origin. */
__kernel void rearrange(cs_layout from, __global const REAL *source, cs_layout to,
                        __global REAL *target) {
  const long rows = to.size[0] * to.size[1] * to.size[2];
  for (long row = get_global_id(1); row < rows; row += get_global_size(1)) {
    const long plane = row / to.size[2], y = row - plane * to.size[2];
    const long batch = plane / to.size[1], z = plane - batch * to.size[1];
    const long same = batch * from.step[0] + z * from.step[1] + y * from.step[2];
    const long opposite = batch * from.step[0] + (z ? to.size[1] - z : 0) * from.step[1] +
                          (y ? to.size[2] - y : 0) * from.step[2];
    const long start = batch * to.step[0] + z * to.step[1] + y * to.step[2];
    for (long x = get_global_id(0); x < to.size[3]; x += get_global_size(0)) {
      const bool reflected = x >= from.size[3];
      const long at =
          reflected ? opposite + (to.size[3] - x) * from.step[3] : same + x * from.step[3];
      const REAL re = source[at * from.parts], im = from.parts == 2 ? source[at * 2 + 1] : 0;
      __global REAL *element = target + (start + x * to.step[3]) * to.parts;
      element[0] = re;
      if (to.parts == 2)
        element[1] = reflected ? -im : im;
    }
  }
}
#endif
