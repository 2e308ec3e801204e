// Step 3's kernel, written with the instructions that wmma is made of. README.md explains it. It
// needs compute capability 8.0, and 144 KiB of shared memory for a block.
#pragma once

#include <cuda_fp16.h>
#include <cuda_pipeline_primitives.h>

namespace tuned_tensor {

constexpr int kThreads = 256;
constexpr int kRows = 128;  // Of a block, which is 2 x 4 warps of 64 x 64 elements.
constexpr int kColumns = 256;
constexpr int kDepth = 64;
constexpr int kSlices = kDepth / 16;
constexpr int kStages = 3;
constexpr int kVector = 8;  // The halves in 16 bytes.

struct alignas(128) Tiles {
  half a[kRows][kDepth];
  half b[kDepth][kColumns];
};

// Where a row keeps the vector that starts at `column`. Each of eight rows has its vectors in
// another order, so a column of vectors covers all banks, and rows need no padding.
__device__ inline int swizzled(int row, int column) { return column ^ (row % 8 * kVector); }

// A warp's four 16 x 16 matrices of a, and its four of b, for one slice of the depth.
struct Fragments {
  unsigned a[4][4];
  unsigned b[4][4];
};

// Each lane gives the address of one row of 8 halves. mma takes b by columns, so that is
// transposed.
__device__ inline void load_fragments(Fragments& own, const Tiles& tiles, int slice, int top,
                                      int left) {
  const int row = static_cast<int>(threadIdx.x % 16);
  const int column = static_cast<int>(threadIdx.x % 32 / 16 * kVector);
#pragma unroll
  for (int f = 0; f < 4; ++f) {
    const auto a = static_cast<unsigned>(__cvta_generic_to_shared(
        &tiles.a[top + (16 * f) + row][swizzled(row, (16 * slice) + column)]));
    const auto b = static_cast<unsigned>(__cvta_generic_to_shared(
        &tiles.b[(16 * slice) + row][left + swizzled(row, (16 * f) + column)]));
    asm volatile("ldmatrix.sync.aligned.m8n8.x4.shared.b16 {%0, %1, %2, %3}, [%4];"
                 : "=r"(own.a[f][0]), "=r"(own.a[f][1]), "=r"(own.a[f][2]), "=r"(own.a[f][3])
                 : "r"(a));
    asm volatile("ldmatrix.sync.aligned.m8n8.x4.trans.shared.b16 {%0, %1, %2, %3}, [%4];"
                 : "=r"(own.b[f][0]), "=r"(own.b[f][1]), "=r"(own.b[f][2]), "=r"(own.b[f][3])
                 : "r"(b));
  }
}

// A lane's part of 4 x 8 matrices of 16 x 8 elements.
using Sums = float[4][8][4];

// Every other row runs backwards, so that each mma shares an operand with the one before.
__device__ inline void add_product(Sums& sums, const Fragments& own) {
#pragma unroll
  for (int r = 0; r < 4; ++r) {
#pragma unroll
    for (int step = 0; step < 8; ++step) {
      const int s = r % 2 == 0 ? step : 7 - step;
      float (&sum)[4] = sums[r][s];
      asm volatile(
          "mma.sync.aligned.m16n8k16.row.col.f32.f16.f16.f32 {%0, %1, %2, %3}, {%4, %5, %6, %7}, "
          "{%8, %9}, {%0, %1, %2, %3};"
          : "+f"(sum[0]), "+f"(sum[1]), "+f"(sum[2]), "+f"(sum[3])
          : "r"(own.a[r][0]), "r"(own.a[r][1]), "r"(own.a[r][2]), "r"(own.a[r][3]),
            "r"(own.b[s / 2][(s % 2 * 2) + 0]), "r"(own.b[s / 2][(s % 2 * 2) + 1]));
    }
  }
}

// Copies the next tiles: four vectors of a for each thread, and eight of b.
class Loader {
 public:
  __device__ Loader(const half* a, const half* b, int n, int k)
      : a_(&a[(((blockIdx.y * kRows) + a_row()) * k) + a_column()]),
        b_(&b[(b_row() * n) + (blockIdx.x * kColumns) + b_column()]),
        n_(n),
        k_(k) {}

  // Starts one of `parts` shares of them.
  __device__ void start(Tiles& tiles, int part, int parts) const {
#pragma unroll
    for (int row = 32 * part; row < kRows; row += 32 * parts) {
      const int offset = row * k_;
      __pipeline_memcpy_async(&tiles.a[a_row() + row][swizzled(a_row(), a_column())], a_ + offset,
                              sizeof(uint4));
    }
#pragma unroll
    for (int row = 8 * part; row < kDepth; row += 8 * parts) {
      const int offset = row * n_;
      __pipeline_memcpy_async(&tiles.b[b_row() + row][swizzled(b_row(), b_column())], b_ + offset,
                              sizeof(uint4));
    }
  }

  // Closes that group of copies, which began at `first` along k. At the end it stays where it is,
  // which spares the loop a branch.
  __device__ void commit(int first) {
    __pipeline_commit();
    const int depth = first + kDepth < k_ ? kDepth : 0;
    a_ += depth;
    const int b_step = depth * n_;
    b_ += b_step;
  }

 private:
  __device__ static int a_row() { return static_cast<int>(threadIdx.x / 8); }
  __device__ static int a_column() { return static_cast<int>(threadIdx.x % 8 * kVector); }
  __device__ static int b_row() { return static_cast<int>(threadIdx.x / 32); }
  __device__ static int b_column() { return static_cast<int>(threadIdx.x % 32 * kVector); }

  const half* a_;
  const half* b_;
  int n_;
  int k_;
};

// The hint .cs lets the L2 replace these lines first.
__device__ inline void store_streaming(float* to, float first, float second) {
  asm volatile("st.global.cs.v2.f32 [%0], {%1, %2};" ::"l"(to), "f"(first), "f"(second) : "memory");
}

// Nothing reads c again, so streaming stores leave the L2 to a and b.
__device__ inline void store_sums(const Sums& sums, float* corner, int n) {
  const int lane = static_cast<int>(threadIdx.x % 32);
  const int eight_rows = 8 * n;
#pragma unroll
  for (int r = 0; r < 4; ++r) {
#pragma unroll
    for (int s = 0; s < 8; ++s) {
      float* pair = &corner[(((16 * r) + (lane / 4)) * n) + (8 * s) + (lane % 4 * 2)];
      store_streaming(pair, sums[r][s][0], sums[r][s][1]);
      store_streaming(pair + eight_rows, sums[r][s][2], sums[r][s][3]);
    }
  }
}

__global__ void __launch_bounds__(kThreads, 1)
    product_kernel(const half* a, const half* b, float* c, int n, int k) {
  extern __shared__ Tiles stages[];
  const int top = static_cast<int>(threadIdx.x / 128 * 64);
  const int left = static_cast<int>(threadIdx.x / 32 % 4 * 64);
  Sums sums = {};
  Fragments fragments[2];

  Loader loader(a, b, n, k);
#pragma unroll
  for (int stage = 0; stage < kStages - 1; ++stage) {
    loader.start(stages[stage], 0, 1);
    loader.commit(stage * kDepth);
  }
  __pipeline_wait_prior(kStages - 2);
  __syncthreads();
  load_fragments(fragments[0], stages[0], 0, top, left);
  int reading = 0;
  int filling = kStages - 1;
#pragma unroll 1
  for (int first = 0; first < k; first += kDepth) {
#pragma unroll
    for (int slice = 0; slice < kSlices; ++slice) {
      if (slice == kSlices - 1) {
        loader.commit(first + ((kStages - 1) * kDepth));
        __pipeline_wait_prior(kStages - 2);
        __syncthreads();
        filling = reading;
        reading = reading + 1 == kStages ? 0 : reading + 1;
      }
      load_fragments(fragments[(slice + 1) % 2], stages[reading], (slice + 1) % kSlices, top, left);
      if (slice < kSlices - 1) {
        loader.start(stages[filling], slice, kSlices - 1);
      }
      add_product(sums, fragments[slice % 2]);
    }
  }
  __pipeline_wait_prior(0);
  store_sums(sums, &c[(((blockIdx.y * kRows) + top) * n) + (blockIdx.x * kColumns) + left], n);
}

// As the lab's steps, but m is a multiple of 128, n of 256, and k of 64.
inline void multiply(const half* a, const half* b, float* c, int m, int n, int k) {
  constexpr int kSharedBytes = kStages * sizeof(Tiles);
  cudaFuncSetAttribute(product_kernel, cudaFuncAttributeMaxDynamicSharedMemorySize, kSharedBytes);
  product_kernel<<<dim3(n / kColumns, m / kRows), kThreads, kSharedBytes>>>(a, b, c, n, k);
}

}  // namespace tuned_tensor
