/* The runtime's own kernels. Each pointer is a buffer, which may be null, and an offset. */

/* Tells the host where a buffer lies. */
kernel void cs_service_address(global uchar *buffer, global ulong *address) {
  *address = (ulong)buffer;
}

/* Tests whether an address reaches memory that is not an argument, and whether the compiler takes
 * it for null. Without the volatile, the access would prove that it is not. */
kernel void cs_service_increment(global uchar *buffer, long offset) {
  global uchar *pointer = buffer + offset;
  volatile ulong address = (ulong)buffer + offset;
  *(global uint *)address += pointer ? 1 : 2;
}

/* Each item takes 16 aligned bytes of one row, so the first and last of a row may do less. The
 * pattern is laid by address: rows are aligned to the element that it repeats. */
kernel void cs_service_fill(global uchar *buffer, long offset, ulong width, ulong pitch,
                            ulong slice, uint pattern) {
  global uchar *row = buffer + offset + get_global_id(1) * pitch + get_global_id(2) * slice;
  long start = (long)(get_global_id(0) * 16) - (long)((ulong)row & 15);
  if (start >= 0 && start + 16 <= (long)width) {
    *(global uint4 *)(row + start) = (uint4)(pattern);
    return;
  }
  for (long i = max(start, 0L); i < min(start + 16, (long)width); i++)
    row[i] = (uchar)(pattern >> (8 * ((i - start) & 3)));
}

/* Each item takes 16 bytes of one row. clEnqueueCopyBufferRect refuses two pitches in one buffer,
 * which is what two allocations from one slab have. */
kernel void cs_service_copy(global uchar *to_buffer, long to_offset, ulong to_pitch, ulong to_slice,
                            global uchar *from_buffer, long from_offset, ulong from_pitch,
                            ulong from_slice, ulong width) {
  ulong start = get_global_id(0) * 16, y = get_global_id(1), z = get_global_id(2);
  if (start >= width)
    return;
  global uchar *to = to_buffer + to_offset + start + y * to_pitch + z * to_slice;
  global uchar *from = from_buffer + from_offset + start + y * from_pitch + z * from_slice;
  uint count = (uint)min(width - start, 16UL);
  ulong alignment = (ulong)to | (ulong)from | count;
  if (alignment % 16 == 0)
    *(global uint4 *)to = *(global uint4 *)from;
  else if (alignment % 4 == 0)
    for (uint i = 0; i < count; i += 4)
      *(global uint *)(to + i) = *(global uint *)(from + i);
  else
    for (uint i = 0; i < count; i++)
      to[i] = from[i];
}
