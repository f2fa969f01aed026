// Barriers and warp operations for both sides. On the host a block is a set of coroutines, each of
// which runs until it has to meet others.
#ifndef TESTS_RANDOM_MEETING_CUH
#define TESTS_RANDOM_MEETING_CUH

#include "arithmetic.cuh"

#include <cstdio>
#include <cstdlib>
#include <functional>
#include <ucontext.h>
#include <vector>

class HostBlock {
public:
  // What each thread of the block or lane of the warp brought.
  struct Meeting {
    std::vector<u64> values;
    u32 lanes;
  };
  static inline HostBlock *active;

  void run(unsigned count, std::function<void(unsigned)> function) {
    constexpr size_t stackBytes = 1 << 17;
    active = this;
    body = std::move(function);
    threads = std::vector<Coroutine>(count);
    for (Coroutine &t : threads) {
      t.stack.resize(stackBytes);
      getcontext(&t.context);
      t.context.uc_stack = {t.stack.data(), 0, stackBytes};
      t.context.uc_link = &scheduler;
      makecontext(&t.context, start, 0);
    }
    for (unsigned live = count; live;) {
      for (current = 0; current < count; ++current)
        if (threads[current].state == READY) {
          swapcontext(&scheduler, &threads[current].context);
          live -= threads[current].state == DONE;
        }
      bool moved = false;
      for (unsigned t = 0; t < count; ++t)
        moved |= release(t);
      if (live && !moved) {
        puts("the generated kernel deadlocks on the host");
        exit(1);
      }
    }
    active = nullptr;
  }

  unsigned lane() const { return current % 32; }

  // A null mask stands for the whole block.
  const Meeting &meet(u32 mask, u64 value) {
    Coroutine &self = threads[current];
    self.state = WAITING, self.mask = mask, self.value = value;
    swapcontext(&self.context, &scheduler);
    return self.meeting;
  }

private:
  enum State { READY, WAITING, DONE };
  struct Coroutine {
    ucontext_t context;
    std::vector<char> stack;
    State state;
    u32 mask;
    u64 value;
    Meeting meeting;
  };

  static void start() {
    active->body(active->current);
    active->threads[active->current].state = DONE;
  }

  // Ends the meeting that a thread waits at, if every live member has come.
  bool release(unsigned waiter) {
    if (threads[waiter].state != WAITING)
      return false;
    const u32 mask = threads[waiter].mask;
    Meeting meeting{std::vector<u64>(mask ? 32 : threads.size()), 0};
    std::vector<unsigned> members;
    for (unsigned t = 0; t < threads.size(); ++t) {
      if (threads[t].state == DONE || (mask && (t / 32 != waiter / 32 || !(mask >> t % 32 & 1))))
        continue;
      if (threads[t].state != WAITING || threads[t].mask != mask)
        return false;
      members.push_back(t);
      meeting.values[mask ? t % 32 : t] = threads[t].value;
      meeting.lanes |= 1u << t % 32;
    }
    for (unsigned t : members)
      threads[t].meeting = meeting, threads[t].state = READY;
    return true;
  }

  std::function<void(unsigned)> body;
  std::vector<Coroutine> threads;
  ucontext_t scheduler;
  unsigned current;
};

enum Shuffle { INDEXED, UP, DOWN, FLIPPED };

#ifdef __CUDA_ARCH__
BOTH void barrier() { __syncthreads(); }
BOTH u32 countOdd(u32 value) { return __syncthreads_count(int(value & 1)); }
BOTH void addTo(u32 *sum, u32 value) { atomicAdd(sum, value); }
BOTH u32 ballot(u32 mask, bool vote) { return __ballot_sync(mask, vote); }
BOTH u32 matchAny(u32 mask, u64 value) { return __match_any_sync(mask, value); }

template <Shuffle kind, class T> BOTH T exchange(u32 mask, T value, u32 lane, int width) {
  return kind == INDEXED ? __shfl_sync(mask, value, int(lane), width)
         : kind == UP    ? __shfl_up_sync(mask, value, lane, width)
         : kind == DOWN  ? __shfl_down_sync(mask, value, lane, width)
                         : __shfl_xor_sync(mask, value, int(lane), width);
}
BOTH u32 ownLane() {
  return ((threadIdx.z * blockDim.y + threadIdx.y) * blockDim.x + threadIdx.x) % 32;
}
#else
BOTH void barrier() { HostBlock::active->meet(0, 0); }
BOTH u32 countOdd(u32 value) {
  u32 count = 0;
  for (u64 other : HostBlock::active->meet(0, value).values)
    count += other & 1;
  return count;
}
BOTH void addTo(u32 *sum, u32 value) { *sum += value; }
BOTH u32 lanesWith(const HostBlock::Meeting &meeting, u64 value) {
  u32 lanes = 0;
  for (unsigned lane = 0; lane < 32; ++lane)
    lanes |= u32(meeting.values[lane] == value) << lane;
  return lanes & meeting.lanes;
}
BOTH u32 ballot(u32 mask, bool vote) { return lanesWith(HostBlock::active->meet(mask, vote), 1); }
BOTH u32 matchAny(u32 mask, u64 value) {
  return lanesWith(HostBlock::active->meet(mask, value), value);
}
BOTH u32 ownLane() { return HostBlock::active->lane(); }
#endif

// `lane` is below `width`.
template <Shuffle kind> BOTH u32 sourceLane(u32 lane, u32 width) {
  const u32 own = ownLane(), first = own / width * width;
  const u32 source = kind == INDEXED ? first + lane
                     : kind == UP    ? own - lane
                     : kind == DOWN  ? own + lane
                                     : own ^ lane;
  return source - first < width ? source : own;
}

#ifndef __CUDA_ARCH__
template <Shuffle kind, class T> BOTH T exchange(u32 mask, T value, u32 lane, int width) {
  return T(HostBlock::active->meet(mask, value).values[sourceLane<kind>(lane, width)]);
}
#endif

// The three warp operations of a kernel. What an absent lane gives is undefined, so it is not used.
template <Shuffle kind, class T> BOTH T shuffle(u32 mask, T value, u32 lane, int width) {
  const u32 present = ballot(mask, true);
  const T other = exchange<kind>(mask, value, lane, width);
  return present >> sourceLane<kind>(lane, width) & 1 ? other : value;
}
BOTH u32 ballot(u32 mask, u64 value, u32 bit, int) { return ballot(mask, value >> bit & 1); }
BOTH u32 matching(u32 mask, u64 value, u32 bit, int) { return matchAny(mask, value >> bit & 3); }

#endif
